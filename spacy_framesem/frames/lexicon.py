"""The inventory of frames: their roles, their lexical units and those units' word forms."""

import difflib
import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property, lru_cache
from pathlib import Path

from .. import EMBEDDED_PATH
from ..errors import InputError
from .numbering import Numbering
from .units import UnitIndex

FORMAT_VERSION = 1
LEXICON_FILE = "lexicon.json.gz"
CORE, PERIPHERAL = "Core", "Peripheral"
PREDICATE = "Predicate"  # The one frame of PropBank's propositions.


@dataclass(frozen=True)
class Lexicon:
    """
    roles: frame -> role -> core type, such as "Core" or "Peripheral".
    units: lexical unit, such as "give.v" -> the frames that it can evoke.
    forms: lexical unit -> its inflected forms, in lower case with a space between words.
    definitions, role_definitions: by frame, and by frame and role.
    parents: frame -> each frame that it inherits from -> pairs of the parent's role and its own.
    """

    roles: Mapping[str, Mapping[str, str]]
    units: Mapping[str, Sequence[str]]
    forms: Mapping[str, Sequence[str]]
    definitions: Mapping[str, str] = field(default_factory=dict)
    role_definitions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    parents: Mapping[str, Mapping[str, Sequence[Sequence[str]]]] = field(default_factory=dict)

    @cached_property
    def index(self) -> UnitIndex:
        return UnitIndex(self.forms)

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering(self.roles, self.units)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {}
        for frame, parents in self.parents.items():
            for parent in parents:
                children.setdefault(parent, []).append(frame)
        return children

    def heirs(self, frame: str) -> dict[str, dict[str, set[str]]]:
        """The frame and all that inherit from it, each with its own names for the frame's roles."""
        found = {frame: {role: {role} for role in self.roles[frame]}}
        pending = [frame]
        while pending:
            parent = pending.pop()
            for child in self.children.get(parent, ()):
                known = found.get(child, {})
                roles = {
                    role: known.get(role, set()) | {own for above, own in self.parents[child][parent] if above in names}
                    for role, names in found[parent].items()
                }
                if child not in found or roles != known:
                    found[child] = roles
                    pending.append(child)
        return found

    def is_core(self, frame: str | None, role: str) -> bool:
        return self.roles.get(frame or "", {}).get(role) == CORE

    def check(self, frame: str, roles: Iterable[str] = ()) -> None:
        """Refuse a frame, or a role of it, that the lexicon does not list."""
        if frame not in self.roles:
            raise InputError(f"unknown frame {frame!r}{suggestion(frame, self.roles)}")
        for role in roles:
            if role not in self.roles[frame]:
                raise InputError(f"the frame {frame} has no role {role!r}{suggestion(role, self.roles[frame])}")

    def to_bytes(self) -> bytes:
        data = {"version": FORMAT_VERSION, **{part.name: getattr(self, part.name) for part in fields(self)}}
        return gzip.compress(json.dumps(data).encode(), compresslevel=6, mtime=0)

    @staticmethod
    @lru_cache(maxsize=2)  # The three heads of a pipeline share one copy.
    def from_bytes(data: bytes) -> "Lexicon":
        parts = json.loads(gzip.decompress(data))
        if (version := parts.pop("version")) > FORMAT_VERSION:
            raise InputError(f"the lexicon has format {version}: upgrade spacy-framesem to read it")
        return Lexicon(**parts)


def read_lexicon(path: Path) -> Lexicon:
    return Lexicon.from_bytes(path.read_bytes())


def pipeline_lexicon(pipeline: Path) -> Lexicon:
    """The lexicon of a saved pipeline, read without loading the pipeline."""
    if not (paths := sorted(pipeline.rglob(LEXICON_FILE))):
        raise InputError(f"{pipeline}: no pipeline with a frame component here")
    return read_lexicon(paths[0])


@cache
def embedded_lexicon() -> Lexicon:
    return pipeline_lexicon(EMBEDDED_PATH)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The nearest of the known names, however far they are, as the end of an error message."""
    by_spelling = {other.lower(): other for other in known}
    nearest = difflib.get_close_matches(name.lower(), by_spelling, cutoff=0)
    return f" (nearest: {', '.join(map(by_spelling.__getitem__, nearest))})" if nearest else ""
