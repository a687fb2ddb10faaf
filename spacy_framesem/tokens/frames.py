"""Frames on a Doc, as plain records in character offsets."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc

from ..frames.frame import Frame, Spans
from .storage import Parts, character_count, store, stored, unpack

_SLOT = "frames"
_COMPLETE = "framesem_complete"


def frames_version(doc: Doc) -> Parts:
    """A value that changes whenever the Doc's frames do, and is empty if none were ever set."""
    return stored(doc, _SLOT)


def read_frames(doc: Doc) -> tuple[Frame, ...]:
    """The frames in text order."""
    parts = frames_version(doc)
    return _decode(parts, character_count(doc)) if parts else ()


def write_frames(doc: Doc, frames: Iterable[Frame]) -> None:
    """Heads and contexts are worked out when they are read, unless every frame comes with its own."""
    store(doc, _SLOT, sorted(frames, key=lambda frame: frame.target))


def is_complete(doc: Doc) -> bool:
    """Whether the frames of a training Doc mark all of its targets."""
    return bool(doc.user_data.get(_COMPLETE))


def mark_complete(doc: Doc) -> None:
    doc.user_data[_COMPLETE] = True


@lru_cache(maxsize=2)  # `span._.frames` asks once for each sentence.
def _decode(parts: Parts, size: int) -> tuple[Frame, ...]:
    frames = tuple(
        _moved(frame, at) if at else frame for at, payload in parts for frame in unpack(payload, list[Frame])
    )
    # A Doc made from a Span inherits the frames of the text around it.
    kept = tuple(_cropped(frame, size) for frame in frames if _within(frame.target, size))
    return kept if kept == frames else tuple(frame._replace(context=None) for frame in kept)


def _moved(frame: Frame, offset: int) -> Frame:
    def moved(spans: Spans) -> Spans:
        return tuple((start + offset, end + offset) for start, end in spans)

    roles: Any = frame.roles and tuple(role._replace(spans=moved(role.spans)) for role in frame.roles)
    return frame._replace(target=moved(frame.target), roles=roles, context=None)


def _cropped(frame: Frame, size: int) -> Frame:
    for role in frame.roles or ():
        if not _within(role.spans, size):
            return frame._replace(roles=tuple(role for role in frame.roles or () if _within(role.spans, size)))
    return frame


def _within(spans: Spans, size: int) -> bool:
    return spans[0][0] >= 0 and spans[-1][1] <= size
