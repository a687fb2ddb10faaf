"""The tidy table: one row for each role, and one for a frame that has none."""

from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime
from typing import Any

from ..corpora.records import FORMAT_VERSION, Record, to_json
from ..frames.frame import Frame, Role, Spans, text_of

_FRAME_COLUMNS = {
    "frame_number": int,
    "frame": str,
    "lexical_unit": str,
    "frame_score": float,
    "target": str,
    "target_start": int,
    "target_end": int,
    "negated": bool,
    "modal": str,
    "parent_frame": str,
    "parent_role": str,
    "parent_target": str,
}
_ROLE_COLUMNS = {
    "role": str,
    "role_text": str,
    "role_start": int,
    "role_end": int,
    "core": bool,
    "role_score": float,
    "head": str,
    "lemma": str,
    "ent_type": str,
    "phrase_type": str,
}
_LAST_COLUMNS = {"sentence": str, "framesem_model": str, "framesem_format": int}
_OWN_COLUMNS = {"text_number", *_FRAME_COLUMNS, *_ROLE_COLUMNS, *_LAST_COLUMNS}


class Fields:
    """The input's other fields, each with the types that it has held."""

    def __init__(self) -> None:
        self._types: dict[str, set[type]] = {}

    def add(self, extra: Mapping[str, Any]) -> None:
        for name, value in extra.items():
            too_large = isinstance(value, int) and abs(value) >= 2**63
            kind = str if too_large or getattr(value, "tzinfo", None) else type(value)
            self._types.setdefault(name, set()).update(() if value is None else (kind,))

    def types(self) -> dict[str, type]:
        """One type for each field, which is `str` unless its values agree on a simple one."""
        simple = ({bool}, {int}, {float}, {date}, {datetime})
        return {
            name: float if kinds == {int, float} else next(iter(kinds)) if kinds in simple else str
            for name, kinds in self._types.items()
        }


class Layout:
    """`columns` maps each column to its type."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields.types()
        carried = renamed(self._fields, _OWN_COLUMNS)
        self.columns = {"text_number": int, **carried, **_FRAME_COLUMNS, **_ROLE_COLUMNS, **_LAST_COLUMNS}

    def rows(self, record: Record, number: int) -> Iterator[tuple[Any, ...]]:
        text = record.text
        carried = [_cell(record.extra.get(name), kind) for name, kind in self._fields.items()]
        for frame_number, frame in enumerate(record.frames or (), 1):
            first = (number, *carried, frame_number, *_frame_cells(frame, text))
            last = (frame.context and text_of((frame.context.sentence,), text), record.model, FORMAT_VERSION)
            for role in frame.roles or (None,):
                yield first + (_role_cells(role, text) if role else (None,) * len(_ROLE_COLUMNS)) + last


def renamed(fields: Mapping[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """The fields, with "input_" before each name that is one of ours."""

    def free(name: str) -> str:
        while name in taken or name in fields:
            name = f"input_{name}"
        return name

    return {free(name) if name in taken else name: value for name, value in fields.items()}


def _cell(value: Any, kind: type) -> Any:
    if kind is not str or value is None or isinstance(value, str):
        return value
    return to_json(value).decode().strip('"')


def _place(spans: Spans, text: str) -> tuple[str, int, int]:
    return text_of(spans, text), spans[0][0], spans[-1][1]


def _frame_cells(frame: Frame, text: str) -> tuple[Any, ...]:
    _, negated, modal, link = frame.context or (None,) * 4
    parent = (link.name, link.role, text_of(link.target, text)) if link else (None,) * 3
    return frame.name, frame.lexical_unit, round(frame.score, 4), *_place(frame.target, text), negated, modal, *parent


def _role_cells(role: Role, text: str) -> tuple[Any, ...]:
    head = (text_of((role.head.span,), text), role.head.lemma, role.head.ent_type) if role.head else (None,) * 3
    return role.name, *_place(role.spans, text), role.core, round(role.score, 4), *head, role.phrase_type
