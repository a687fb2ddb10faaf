"""A record's frames by sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from ..corpora.records import Record
from ..frames.frame import Frame, text_of


class Sentence(NamedTuple):
    start: int
    end: int
    frames: list[Frame]


def sentences_of(record: Record, *, only_framed: bool) -> Iterator[Sentence]:
    """In text order. What lies between the sentences that have frames comes as one more, with none."""
    text = record.text
    by_span: dict[tuple[int, int], list[Frame]] = {}
    for frame in record.frames or ():
        by_span.setdefault(frame.context.sentence if frame.context else (0, len(text)), []).append(frame)
    done = 0
    for (start, end), frames in [*sorted(by_span.items()), ((len(text), len(text)), [])]:
        if not only_framed and text[done:start].strip():
            yield Sentence(done, start, [])
        if frames:
            yield Sentence(start, end, frames)
        done = end


def remarks(frame: Frame, text: str) -> list[str]:
    """What the frame's context says, in words."""
    if not frame.context:
        return []
    _, negated, modal, link = frame.context
    parent = link and f'in the {link.role} of {link.name} ("{text_of(link.target, text)}")'
    return [remark for remark in ("negated" if negated else None, modal and f"modal: {modal}", parent) if remark]
