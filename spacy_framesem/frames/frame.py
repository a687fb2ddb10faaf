"""A frame and its roles, in character offsets."""

from collections.abc import Iterable
from typing import NamedTuple

Spans = tuple[tuple[int, int], ...]


class Head(NamedTuple):
    """A role's head word. `ent_type` is None where no entity recogniser has run, and empty outside an entity."""

    span: tuple[int, int]
    lemma: str
    ent_type: str | None = None


class Role(NamedTuple):
    name: str
    spans: Spans
    core: bool = False
    score: float = 1.0
    head: Head | None = None
    phrase_type: str | None = None


class Link(NamedTuple):
    """A role of another frame, which is known by its target and name."""

    target: Spans
    name: str | None
    role: str


class Context(NamedTuple):
    """What the tree and the other frames say about a frame."""

    sentence: tuple[int, int]
    negated: bool | None = False  # None outside English.
    modal: str | None = None
    parent: Link | None = None


class Frame(NamedTuple):
    """`name` and `roles` are None while nothing is known about them."""

    target: Spans
    name: str | None = None
    lexical_unit: str | None = None
    roles: tuple[Role, ...] | None = None
    score: float = 1.0
    alternatives: tuple[tuple[str, float], ...] = ()
    context: Context | None = None


def text_of(spans: Spans, text: str) -> str:
    return " ".join([text[start:end] for start, end in spans])


def join_adjacent(spans: Spans, text: str) -> Spans:
    """Make one span of those that only white space separates."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def merge_pieces(roles: list[Role]) -> tuple[Role, ...]:
    """Make one role, as likely as its weakest piece, of all that share a name."""
    merged: dict[str, Role] = {}
    for role in roles:
        if known := merged.get(role.name):
            spans = tuple(sorted({*known.spans, *role.spans}))
            role = known._replace(spans=spans, score=min(known.score, role.score))
        merged[role.name] = role
    return tuple(merged.values())


def above(frames: Iterable[Frame], score: float) -> list[Frame]:
    """The frames that have at least this score, with their roles that do."""
    return [
        frame._replace(roles=frame.roles and tuple(role for role in frame.roles if role.score >= score))
        for frame in frames
        if frame.score >= score
    ]
