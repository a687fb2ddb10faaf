"""`doc._.frames` and `span._.frames`."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..frames.frame import Frame, frame_from_json
from .frames import read_frames, write_frames
from .views import FrameView


def install_extensions() -> None:
    Doc.set_extension("frames", getter=_doc_frames, setter=_set_frames, force=True)
    Span.set_extension("frames", getter=_span_frames, force=True)


def _doc_frames(doc: Doc) -> list[FrameView]:
    return [FrameView(doc, frame) for frame in read_frames(doc)]


def _span_frames(span: Span) -> list[FrameView]:
    """The frames whose target lies within the span."""
    frames = read_frames(span.doc)
    first, stop = (bisect_left(frames, at, key=lambda frame: frame.target[0][0]) for at in (span.start_char, span.end_char))
    return [FrameView(span.doc, frame) for frame in frames[first:stop] if frame.target[-1][1] <= span.end_char]


def _set_frames(doc: Doc, values: Iterable[Any] | None) -> None:
    text = doc.text
    write_frames(doc, [_frame(value, doc, text) for value in values or ()])


def _frame(value: Any, doc: Doc, text: str) -> Frame:
    """A frame from `doc._.frames`, a Span that is a target, or a dict as in the JSON Lines."""
    if isinstance(value, FrameView | Span) and value.doc is not doc and value.doc.text != text:
        raise InputError(f"{value!r} belongs to a Doc with another text")
    if isinstance(value, FrameView):
        return value.record
    if isinstance(value, Span):
        value = {"target": {"spans": [[value.start_char, value.end_char]]}}
    return frame_from_json(value, text)
