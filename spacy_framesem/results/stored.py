"""The results of a finished run, read without the model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.records import Record, read_records
from ..errors import InputError
from ..frames.frame import Frame, Role, Spans, text_of
from .views import FrameView


class Piece(NamedTuple):
    """Stands in for a spaCy Span."""

    text: str
    start_char: int
    end_char: int


class Word(NamedTuple):
    """Stands in for a spaCy Token. `ent_type_` is None if the run had no entity recogniser."""

    text: str
    idx: int
    lemma_: str
    ent_type_: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One text of a run. Its `frames` are like those of `doc._.frames`."""

    record: Record

    def __post_init__(self) -> None:
        if self.record.frames is None:
            raise InputError(f'{self.record.place}: no "frames", so this is no result of `framesem parse`')

    @property
    def text(self) -> str:
        return self.record.text

    @property
    def fields(self) -> Mapping[str, Any]:
        """The input's other columns or fields."""
        return self.record.extra

    @property
    def frames(self) -> list[FrameView]:
        return [FrameView(self, frame, number) for number, frame in enumerate(self.described)]

    @property
    def described(self) -> Sequence[Frame]:
        return self.record.frames or ()

    @cached_property
    def has_entities(self) -> bool:
        heads = (role.head for frame in self.described for role in frame.roles or ())
        return any(head and head.ent_type is not None for head in heads)

    def text_at(self, spans: Spans) -> str:
        return text_of(spans, self.text)

    def spans_at(self, spans: Spans) -> list[Piece]:
        return [Piece(self.text[start:end], start, end) for start, end in spans]

    def head_of(self, role: Role) -> Word | None:
        return role.head and Word(self.text_at((role.head.span,)), role.head.span[0], *role.head[1:])

    def sentence_of(self, frame: FrameView) -> Piece:
        context = frame.record.context
        return self.spans_at((context.sentence if context else (0, len(self.text)),))[0]

    def to_record(self) -> Record:
        return self.record

    def __repr__(self) -> str:
        return f"Result({self.text!r:.60}, {len(self.described)} frames)"


def read_results(path: str | Path) -> Iterator[Result]:
    """Each text of a JSON Lines file that `framesem parse` wrote."""
    return map(Result, read_records(Path(path)))
