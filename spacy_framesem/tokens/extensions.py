"""Our attributes on Docs and Spans."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..corpora.records import record_from_json, record_to_json
from ..errors import InputError
from ..frames.frame import Frame
from ..frames.json_form import frames_from_json
from ..results.views import FrameView
from .frames import write_frames
from .passage import DocPassage, long_sentences
from .records import write_trees


def install_extensions() -> None:
    Doc.set_extension("frames", getter=_doc_frames, setter=_set_frames, force=True)
    Doc.set_extension("framesem", getter=_to_json, setter=_from_json, force=True)
    Doc.set_extension("long_sentences", getter=long_sentences, force=True)
    Span.set_extension("frames", getter=_span_frames, force=True)


def _doc_frames(doc: Doc) -> list[FrameView]:
    return DocPassage.of(doc).views()


def _span_frames(span: Span) -> list[FrameView]:
    """The frames whose target lies within the span."""
    passage = DocPassage.of(span.doc)
    edges = (
        bisect_left(passage.frames, at, key=lambda frame: frame.target[0][0]) for at in (span.start_char, span.end_char)
    )
    return [view for view in passage.views(*edges) if view.record.target[-1][1] <= span.end_char]


def _set_frames(doc: Doc, values: Iterable[Any] | None) -> None:
    """Each value is a frame from `doc._.frames`, a Span that is a target, or a dict as in the JSON Lines."""
    text = doc.text
    write_frames(doc, [_frame(value, doc, text)._replace(context=None) for value in values or ()])


def _frame(value: Any, doc: Doc, text: str) -> Frame:
    if isinstance(value, FrameView):
        if getattr(value.passage, "doc", None) is not doc and value.passage.text != text:
            raise InputError(f"{value!r} belongs to another text")
        return value.record
    if isinstance(value, Span):
        if value.doc is not doc and value.doc.text != text:
            raise InputError(f"{value!r} belongs to another text")
        value = {"target": {"spans": [[value.start_char, value.end_char]]}}
    return frames_from_json([value], text)[0]


def _to_json(doc: Doc) -> dict[str, Any]:
    """The frames and the trees as plain data, for `doc.to_json(underscore=["framesem"])`."""
    return {key: value for key, value in record_to_json(DocPassage.of(doc).to_record()).items() if key != "text"}


def _from_json(doc: Doc, data: Mapping[str, Any]) -> None:
    record = record_from_json({**data, "text": doc.text})
    write_frames(doc, record.frames or ())
    write_trees(doc, record.predicted_trees, record.text)
