"""Find lexical units from inflected words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

MAX_GAP = 5  # Words between a verb and its particle, as in "gave his old weapon up".
_WORD = re.compile(r"\w+")


class Match(NamedTuple):
    """A unit of several words. `positions` leaves out hyphens and gaps."""

    unit: str
    positions: tuple[int, ...]
    split: bool


def form_of(text: str) -> str:
    """The spelling that the lexicon lists: "Know-how" is "know how"."""
    return " ".join(_WORD.findall(text.lower())) or text


def part_of_speech(unit: str) -> str:
    return unit.rpartition(".")[2] if "." in unit else ""


class UnitIndex:
    def __init__(self, forms: Mapping[str, Sequence[str]]) -> None:
        self._units: dict[str, list[str]] = {}
        self._continuations: dict[str, list[tuple[list[str], str]]] = {}
        for unit, unit_forms in forms.items():
            for form in unit_forms:
                self._units.setdefault(form, []).append(unit)
                first, *rest = form.split(" ")
                if rest:
                    self._continuations.setdefault(first, []).append((rest, unit))

    def exact(self, form: str) -> Sequence[str]:
        return self._units.get(form, ())

    def several_words(self, forms: Sequence[str], start: int, end: int) -> Iterator[Match]:
        """The units of several words in `forms[start:end]`."""
        for first in range(start, end - 1):
            options = self._continuations.get(forms[first])
            if not options:
                continue
            ahead = [at for at in range(first + 1, min(end, first + MAX_GAP + 2)) if forms[at] != "-"]
            words = [forms[at] for at in ahead]
            for rest, unit in options:
                if rest[0] not in words:
                    continue
                if words[: len(rest)] == rest:
                    yield Match(unit, (first, *ahead[: len(rest)]), split=False)
                elif len(rest) == 1 and part_of_speech(unit) == "v":
                    yield Match(unit, (first, ahead[words.index(rest[0])]), split=True)
