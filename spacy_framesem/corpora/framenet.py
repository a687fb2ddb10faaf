"""FrameNet's XML releases, 1.5 and 1.7."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lxml import etree

from ..errors import InputError
from ..frames.frame import Frame, Role, Spans, join_adjacent, merge_pieces
from ..frames.lexicon import CORE, Lexicon
from .archives import Entry, Folder
from .records import Record

_NAMESPACE = "{http://framenet.icsi.berkeley.edu}"
_RELATIONS_FILE = "frRelation.xml"
_MARKUP = re.compile(r"<ex>.*?</ex>|<[^<>]*>", re.DOTALL)


class FrameNet:
    """A release. Its attributes are those of a Lexicon."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.roles: dict[str, dict[str, str]] = {}
        self.units: dict[str, list[str]] = {}
        self.definitions: dict[str, str] = {}
        self.role_definitions: dict[str, dict[str, str]] = {}
        for _, frame in self._documents("frame"):
            name = frame.get("name")
            self.definitions[name] = _definition(frame)
            self.role_definitions[name] = {role.get("name"): _definition(role) for role in _children(frame, "FE")}
            self.roles[name] = {role.get("name"): role.get("coreType") for role in _children(frame, "FE")}
            for unit in dict.fromkeys(unit.get("name") for unit in _children(frame, "lexUnit")):
                self.units.setdefault(unit, []).append(name)
        if not self.roles:
            raise InputError(f"{folder.path}: no frame/*.xml here, so this is no FrameNet release")

    def lexicon(self, forms: Mapping[str, Sequence[str]]) -> Lexicon:
        return Lexicon(self.roles, self.units, forms, self.definitions, self.role_definitions, self._parents())

    def _parents(self) -> dict[str, dict[str, list[list[str]]]]:
        parents: dict[str, dict[str, list[list[str]]]] = {}
        for entry in self._folder.files(_RELATIONS_FILE):
            for relation in _parsed(entry).iterfind(f"*[@name='Inheritance']/{_NAMESPACE}frameRelation"):
                pairs = [[pair.get("superFEName"), pair.get("subFEName")] for pair in _children(relation, "FERelation")]
                child, parent = relation.get("subFrameName"), relation.get("superFrameName")
                if child in self.roles and parent in self.roles:
                    parents.setdefault(child, {})[parent] = pairs
        return parents

    def full_text(self) -> Iterator[tuple[str, Record]]:
        """Each sentence with its document's file name. Those that nobody annotated have no frames."""
        for entry, document in self._documents("fulltext"):
            for sentence in document.iter(f"{_NAMESPACE}sentence"):
                yield entry.name, self._record(sentence, None)

    def exemplars(self) -> Iterator[Record]:
        for _, unit in self._documents("lu"):
            for sentence in unit.iter(f"{_NAMESPACE}sentence"):
                if (record := self._record(sentence, unit)).frames:
                    yield record

    def _documents(self, directory: str) -> Iterator[tuple[Entry, Any]]:
        return ((entry, _parsed(entry)) for entry in self._folder.files(".xml") if entry.directory == directory)

    def _record(self, sentence: Any, unit: Any) -> Record:
        text = sentence.findtext(f"{_NAMESPACE}text") or ""
        found = (self._frame(annotation, text, unit) for annotation in _children(sentence, "annotationSet"))
        frames = tuple(frame for frame in found if frame)
        return Record(text, frames or None, complete=bool(frames) and unit is None, extra={"id": sentence.get("ID")})

    def _frame(self, annotation: Any, text: str, unit: Any) -> Frame | None:
        labels: dict[str, list[Any]] = {"Target": [], "FE": []}
        for layer in _children(annotation, "layer"):
            if layer.get("name") in labels and layer.get("rank", "1") == "1":
                labels[layer.get("name")] += _children(layer, "label")
        target = [span for label in labels["Target"] for span in _span(label, text)]
        name = annotation.get("frameName") if unit is None else unit.get("frame")
        if not target or name not in self.roles:
            return None
        types = self.roles[name]
        pieces = [
            Role(label.get("name"), span, types[label.get("name")] == CORE)
            for label in labels["FE"]
            if (span := _span(label, text)) and label.get("name") in types
        ]
        # An exemplar without even a null instantiation is one whose roles nobody got to.
        silent = annotation.get("status") == "UNANN" or (unit is not None and not labels["FE"])
        return Frame(
            target=join_adjacent(tuple(target), text),
            name=name,
            lexical_unit=annotation.get("luName") if unit is None else unit.get("name"),
            roles=None if silent and not pieces else merge_pieces(sorted(pieces, key=lambda role: role.spans)),
        )


def _parsed(entry: Entry) -> Any:
    try:
        return etree.fromstring(entry.read(), etree.XMLParser(resolve_entities=False, remove_blank_text=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{entry.place}: not XML ({error.msg})") from None


def _definition(element: Any) -> str:
    """The definition without its markup and its examples."""
    return " ".join(_MARKUP.sub("", element.findtext(f"{_NAMESPACE}definition") or "").split())


def _children(element: Any, tag: str) -> Any:
    return element.iterchildren(_NAMESPACE + tag)


def _span(label: Any, text: str) -> Spans:
    """A label's span without white space at its ends. A null instantiation has none."""
    if label.get("start") is None or label.get("end") is None:
        return ()
    start = int(label.get("start"))
    covered = text[start : int(label.get("end")) + 1]
    start += len(covered) - len(covered.lstrip())
    return ((start, start + len(covered.strip())),) if covered.strip() else ()
