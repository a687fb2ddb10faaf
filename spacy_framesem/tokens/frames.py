"""Frames on a Doc, as plain records in character offsets."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc

from ..frames.frame import Frame, Role, Spans
from .storage import Parts, character_count, store, stored, unpack

_SLOT = "frames"
_COMPLETE = "framesem_complete"


def read_frames(doc: Doc) -> tuple[Frame, ...]:
    """The frames in text order."""
    parts = stored(doc, _SLOT)
    return _decode(parts, character_count(doc)) if parts else ()


def write_frames(doc: Doc, frames: Iterable[Frame]) -> None:
    store(doc, _SLOT, sorted(frames, key=lambda frame: frame.target))


def is_complete(doc: Doc) -> bool:
    """Whether the frames of a training Doc mark all of its targets."""
    return bool(doc.user_data.get(_COMPLETE))


def mark_complete(doc: Doc) -> None:
    doc.user_data[_COMPLETE] = True


@lru_cache(maxsize=2)  # `span._.frames` asks once for each sentence.
def _decode(parts: Parts, size: int) -> tuple[Frame, ...]:
    frames = []
    for offset, payload in parts:
        for target, name, unit, roles, score in unpack(payload):
            frame = Frame(target, name, unit, roles and tuple(map(Role._make, roles)), score)
            frames.append(_moved(frame, offset) if offset else frame)
    # A Doc made from a Span inherits the frames of the text around it.
    return tuple(_cropped(frame, size) for frame in frames if _within(frame.target, size))


def _moved(frame: Frame, offset: int) -> Frame:
    def moved(spans: Spans) -> Spans:
        return tuple((start + offset, end + offset) for start, end in spans)

    roles: Any = frame.roles and tuple(role._replace(spans=moved(role.spans)) for role in frame.roles)
    return frame._replace(target=moved(frame.target), roles=roles)


def _cropped(frame: Frame, size: int) -> Frame:
    for role in frame.roles or ():
        if not _within(role.spans, size):
            return frame._replace(roles=tuple(role for role in frame.roles or () if _within(role.spans, size)))
    return frame


def _within(spans: Spans, size: int) -> bool:
    return spans[0][0] >= 0 and spans[-1][1] <= size
