"""The inventory of frames: their roles, their lexical units and those units' word forms."""

import difflib
import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..errors import InputError
from .numbering import Numbering
from .units import UnitIndex

FORMAT_VERSION = 1
LEXICON_FILE = "lexicon.json.gz"
CORE = "Core"


@dataclass(frozen=True)
class Lexicon:
    """
    roles: frame -> role -> core type, such as "Core" or "Peripheral".
    units: lexical unit, such as "give.v" -> the frames that it can evoke.
    forms: lexical unit -> its inflected forms, in lower case with a space between words.
    """

    roles: Mapping[str, Mapping[str, str]]
    units: Mapping[str, Sequence[str]]
    forms: Mapping[str, Sequence[str]]

    @cached_property
    def index(self) -> UnitIndex:
        return UnitIndex(self.forms)

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering(self.roles, self.units)

    def is_core(self, frame: str | None, role: str) -> bool:
        return self.roles.get(frame or "", {}).get(role) == CORE

    def check(self, frame: str, roles: Iterable[str] = ()) -> None:
        """Refuse a frame, or a role of it, that the lexicon does not list."""
        if frame not in self.roles:
            raise InputError(f"unknown frame {frame!r}{_suggestion(frame, self.roles)}")
        for role in roles:
            if role not in self.roles[frame]:
                raise InputError(f"the frame {frame} has no role {role!r}{_suggestion(role, self.roles[frame])}")

    def to_bytes(self) -> bytes:
        data = {"version": FORMAT_VERSION, "roles": self.roles, "units": self.units, "forms": self.forms}
        return gzip.compress(json.dumps(data).encode(), mtime=0)

    @staticmethod
    @lru_cache(maxsize=2)  # The three heads of a pipeline share one copy.
    def from_bytes(data: bytes) -> "Lexicon":
        fields = json.loads(gzip.decompress(data))
        if (version := fields.pop("version")) > FORMAT_VERSION:
            raise InputError(f"the lexicon has format {version}: upgrade spacy-framesem to read it")
        return Lexicon(**fields)


def read_lexicon(path: Path) -> Lexicon:
    return Lexicon.from_bytes(path.read_bytes())


def _suggestion(name: str, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(name, list(known))
    return f" (nearest: {', '.join(nearest)})" if nearest else ""
