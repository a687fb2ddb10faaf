"""Frames as users see them, alike on a Doc and in a stored result."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from ..corpora.records import Record
from ..errors import InputError
from ..frames.frame import Context, Frame, Role, Spans
from ..frames.lexicon import embedded_lexicon

_NO_CONTEXT = Context((0, 0))


class Passage(Protocol):
    """A text with frames. On a Doc, spans are spaCy's Spans and heads are its Tokens."""

    def text_at(self, spans: Spans) -> str: ...
    def spans_at(self, spans: Spans) -> list[Any]: ...
    def head_of(self, role: Role) -> Any: ...
    def sentence_of(self, frame: "FrameView") -> Any: ...
    def to_record(self) -> Record: ...

    @property
    def text(self) -> str: ...

    @property
    def has_entities(self) -> bool: ...

    @property
    def described(self) -> Sequence[Frame]:
        """The frames with their contexts and heads."""


@dataclass(frozen=True, slots=True, repr=False)
class TargetView:
    """The words that evoke a frame. "gave ... up" has two spans, and the text "gave up"."""

    passage: Passage
    offsets: Spans

    @property
    def spans(self) -> list[Any]:
        return self.passage.spans_at(self.offsets)

    @property
    def text(self) -> str:
        return self.passage.text_at(self.offsets)

    def __repr__(self) -> str:
        return f"Target({self.text!r})"


@dataclass(frozen=True, slots=True, repr=False)
class RoleView:
    passage: Passage
    record: Role = field(compare=False)
    position: tuple[int, int]

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def core(self) -> bool:
        return self.record.core

    @property
    def score(self) -> float:
        """The probability that the role is right, along with its frame and target."""
        return self.record.score

    @property
    def spans(self) -> list[Any]:
        return self.passage.spans_at(self.record.spans)

    @property
    def text(self) -> str:
        return self.passage.text_at(self.record.spans)

    @property
    def head(self) -> Any:
        """The word that carries the meaning of the longest span: "customer" in "to the customer"."""
        return self.passage.head_of(self._described)

    @property
    def lemma(self) -> str | None:
        """The head's lemma: that of the user's pipeline if it has one, and otherwise ours."""
        own = self._described.head
        return own and (self.head.lemma_ or own.lemma)

    @property
    def phrase_type(self) -> str | None:
        """The label of the longest span, such as "NP", or None if it is no constituent."""
        return self._described.phrase_type

    @property
    def _described(self) -> Role:
        frame, role = self.position
        return (self.passage.described[frame].roles or ())[role]

    def __repr__(self) -> str:
        return f"Role({self.name}, {self.text!r})"


class Alternative(NamedTuple):
    name: str
    score: float


class Parent(NamedTuple):
    frame: "FrameView"
    role: RoleView


@dataclass(frozen=True, slots=True, repr=False)
class FrameView:
    passage: Passage
    record: Frame = field(compare=False)
    number: int

    @property
    def name(self) -> str | None:
        """None until `frame_classifier` has run."""
        return self.record.name

    @property
    def lexical_unit(self) -> str | None:
        """Such as "give.v". None for a word outside the lexicon."""
        return self.record.lexical_unit

    @property
    def score(self) -> float:
        """The probability that the words are a target and evoke this frame."""
        return self.record.score

    @property
    def alternatives(self) -> list[Alternative]:
        """The runner-up frames, likeliest first."""
        return list(map(Alternative._make, self.record.alternatives))

    @property
    def target(self) -> TargetView:
        return TargetView(self.passage, self.record.target)

    @property
    def roles(self) -> list[RoleView]:
        return [RoleView(self.passage, role, (self.number, at)) for at, role in enumerate(self.record.roles or ())]

    @property
    def sent(self) -> Any:
        return self.passage.sentence_of(self)

    @property
    def negated(self) -> bool | None:
        """None outside English."""
        return self._context.negated

    @property
    def modal(self) -> str | None:
        """The modal that the target stands under, such as "may"."""
        return self._context.modal

    @property
    def parent(self) -> Parent | None:
        """The frame and the role that most closely contain the target."""
        if link := self._context.parent:
            frames = self.passage.described
            step = 1 if link.target > self.record.target else -1
            for number in range(self.number + step, len(frames) if step > 0 else -1, step):
                if frames[number][:2] == link[:2]:
                    frame = FrameView(self.passage, frames[number], number)
                    if role := frame.get(link.role):
                        return Parent(frame, role)
            raise InputError(
                f"the parent of this frame, {link.name}, was filtered out of the results: read the whole run"
            )
        return None

    @property
    def _context(self) -> Context:
        return self.passage.described[self.number].context or _NO_CONTEXT

    def get(self, role_name: str) -> RoleView | None:
        """The role, or None if the frame has not got it here. A misspelt name of FrameNet's is an error."""
        role = next((role for role in self.roles if role.name == role_name), None)
        if role is None and self.name in embedded_lexicon().roles and (nearest := _meant(self.name, role_name)):
            raise KeyError(f"no frame has a role {role_name!r} (nearest: {', '.join(nearest)})")
        return role

    def __repr__(self) -> str:
        return f"Frame({self.name}, {self.target.text!r}, {self.roles})"


@lru_cache(maxsize=256)
def _meant(frame: str, role_name: str) -> list[str]:
    lexicon = embedded_lexicon()
    if role_name in lexicon.numbering.role_names:
        return []
    return difflib.get_close_matches(role_name.capitalize(), lexicon.roles[frame], cutoff=0.75)
