"""Our JSON Lines: one record for each text, as output, training data and gold."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ..errors import InputError
from ..frames.frame import Frame, Spans
from ..frames.json_form import frame_to_json, frames_from_json
from ..trees.brackets import read_trees, write_tree
from ..trees.tree import Tree
from .files import ENCODING, located, open_bytes, written_whole

FORMAT_VERSION = 1
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODER = msgspec.json.Encoder(enc_hook=str)


@dataclass(frozen=True, slots=True)
class Record:
    """
    frames: None if the text was never annotated.
    complete: whether `frames` has every target of the text.
    trees: gold trees, one for each sentence.
    predicted_trees: a parser's trees.
    long_sentences: those that were parsed in parts.
    model: the name and version of the pipeline that found the frames.
    extra: the input's other fields, such as "id".
    doc: the text's spaCy Doc as bytes, on its way from or to a .spacy file.
    place: where the record was read, for error messages.
    """

    text: str
    frames: tuple[Frame, ...] | None = None
    complete: bool = False
    trees: tuple[Tree, ...] = ()
    predicted_trees: tuple[Tree, ...] = ()
    long_sentences: Spans = ()
    model: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    doc: bytes | None = field(default=None, compare=False)
    place: str = field(default="a record", compare=False)


class _Record(msgspec.Struct):
    text: str
    frames: Any = None
    complete: bool | None = None
    trees: list[str] | None = None
    predicted_trees: list[str] | None = None
    long_sentences: Spans = ()
    framesem_model: str | None = None
    framesem_format: int = FORMAT_VERSION


OWN_FIELDS = frozenset(_Record.__struct_fields__)


def record_to_json(record: Record) -> dict[str, Any]:
    data = {**record.extra, "text": record.text}
    if record.frames is not None:
        data["frames"] = [frame_to_json(frame, record.text) for frame in record.frames]
    optional = {
        "complete": record.complete,
        "trees": [write_tree(tree) for tree in record.trees],
        "predicted_trees": [write_tree(tree) for tree in record.predicted_trees],
        "long_sentences": [list(span) for span in record.long_sentences],
        "framesem_model": record.model,
    }
    return data | {key: value for key, value in optional.items() if value} | {"framesem_format": FORMAT_VERSION}


def record_from_json(data: Mapping[str, Any], place: str = "a record") -> Record:
    with located(place):
        if isinstance(version := data.get("framesem_format"), int) and version > FORMAT_VERSION:
            raise InputError(f"the record has format {version}: upgrade spacy-framesem to read it")
        try:
            own = msgspec.convert(data, _Record)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$.", "`")) from None
        return Record(
            text=own.text,
            frames=None if own.frames is None else frames_from_json(own.frames, own.text),
            complete=bool(own.complete),
            trees=_trees(own.trees, "trees"),
            predicted_trees=_trees(own.predicted_trees, "predicted_trees"),
            long_sentences=own.long_sentences,
            model=own.framesem_model,
            extra={key: value for key, value in data.items() if key not in OWN_FIELDS},
            place=place,
        )


def _trees(trees: list[str] | None, key: str) -> tuple[Tree, ...]:
    if not trees:
        return ()
    with located(f"`{key}`"):
        return tuple(read_trees("\n".join(trees)))


def to_json(value: Any) -> bytes:
    return _ENCODER.encode(value)


def record_to_line(record: Record) -> bytes:
    return to_json(record_to_json(record)) + b"\n"


def fields_of_line(line: bytes, place: str) -> dict[str, Any]:
    with located(place):
        text = line.decode(ENCODING)
        try:
            data = json.loads(text, strict=False)
            halved = (b"\\ud" in line or b"\\uD" in line) and _SURROGATE.search(json.dumps(data, ensure_ascii=False))
        except json.JSONDecodeError as error:
            raise InputError(f"not JSON ({error.msg}, column {error.colno}); each line holds one record") from None
        except ValueError:
            raise InputError("a number has too many digits; put it in quotation marks") from None
        except RecursionError:
            raise InputError("the JSON is nested too deeply") from None
        if not isinstance(data, dict):
            raise InputError(f"each line must hold one JSON object, not {data!r:.40}")
        if halved:
            raise InputError("the record holds half of a surrogate pair, which is no character")
        return data


def record_from_line(line: bytes, place: str) -> Record:
    return record_from_json(fields_of_line(line, place), place)


def numbered_lines(lines: Iterable[bytes], name: object) -> Iterator[tuple[bytes, str]]:
    """Each line that is not blank, with its place."""
    for number, line in enumerate(lines, 1):
        if line.removeprefix(b"\xef\xbb\xbf").strip():
            yield line, f"{name}: line {number}"


def read_lines(path: Path) -> Iterator[tuple[bytes, str]]:
    with open_bytes(path) as file, located(path):
        yield from numbered_lines(file, path)


def read_records(path: Path) -> Iterator[Record]:
    return (record_from_line(line, place) for line, place in read_lines(path))


def write_records(path: Path, records: Iterable[Record]) -> int:
    with written_whole(path) as draft, draft.open("wb") as file:
        return sum(1 for record in records if file.write(record_to_line(record)))
