"""The lexicon's frames, units, senses and roles as numbers, for the networks."""

from collections.abc import Hashable, Mapping, Sequence

from .units import part_of_speech


def _numbered(names: list[str], start: int) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names), start)}


class Numbering:
    """Frames count from 0. Everything else counts from 1, and 0 stands for none.

    A sense is a unit with one of its frames, an element is a role of one frame, and a kind is a part of speech.
    """

    def __init__(self, frames: Mapping[str, Mapping[str, str]], units: Mapping[str, Sequence[str]]) -> None:
        self.frame_names = list(frames)
        self.frames = _numbered(self.frame_names, 0)
        self.units = _numbered(list(units), 1)
        self.kinds = _numbered([part_of_speech(unit) for unit in units], 1)
        self.unit_kinds = [0, *(self.kinds[part_of_speech(unit)] for unit in units)]

        self.senses: dict[str, range] = {}
        self.sense_units: list[str | None] = [None]
        self.sense_frames = [0]
        for unit, evoked in units.items():
            self.senses[unit] = range(len(self.sense_units), len(self.sense_units) + len(evoked))
            self.sense_units += [unit] * len(evoked)
            self.sense_frames += [self.frames[frame] for frame in evoked]
        self.sense_kinds = [self.unit_kinds[self.units.get(unit or "", 0)] for unit in self.sense_units]

        self.role_names = _numbered([role for roles in frames.values() for role in roles], 1)
        self.frame_roles = [list(roles) for roles in frames.values()]
        self.elements: list[range] = []
        self.element_count = 1
        for roles in self.frame_roles:
            self.elements.append(range(self.element_count, self.element_count + len(roles)))
            self.element_count += len(roles)

    def rows_in(self, larger: "Numbering", table: str) -> list[int]:
        """Where each of our frames, units, kinds, senses, role_names or elements stands in a larger lexicon."""
        rows = {key: row for row, key in enumerate(larger._keys(table))}
        return [rows[key] for key in self._keys(table)]

    def _keys(self, table: str) -> list[Hashable]:
        if table == "frames":
            return [*self.frames]
        if table == "senses":
            senses = zip(self.sense_units[1:], self.sense_frames[1:], strict=True)
            return [None, *((unit, self.frame_names[frame]) for unit, frame in senses)]
        if table == "elements":
            frames = zip(self.frame_names, self.frame_roles, strict=True)
            return [None, *((frame, role) for frame, roles in frames for role in roles)]
        return [None, *getattr(self, table)]
