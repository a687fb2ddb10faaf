"""The table and the page, from whatever users hold in Python."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpora.records import Record, read_records, record_from_json
from ..results.matcher import Match
from ..results.stored import Result
from ..results.table import Fields, Layout
from ..results.views import FrameView
from ..visualize.page import Page, page_of
from .outputs import arrow_table

if TYPE_CHECKING:
    import pandas


def to_dataframe(parsed: Any) -> "pandas.DataFrame":
    """One row for each role, and one for a frame that has none.

    parsed: Docs, Spans, stored results, frames or matches, one or many; or the path of a JSON Lines file.
    """
    records = [record for record, _ in _records(parsed)]
    fields = Fields()
    for record in records:
        fields.add(record.extra)
    layout = Layout(fields)
    rows = [row for number, record in enumerate(records, 1) for row in layout.rows(record, number)]
    return arrow_table(layout, rows).to_pandas()


def render(parsed: Any) -> Page:
    """A page of HTML, which a notebook shows. `parsed` is as for `to_dataframe`."""
    found = list(_records(parsed))
    return page_of(enumerate((record for record, _ in found), 1), only_framed=any(chosen for _, chosen in found))


def _records(parsed: Any) -> Iterator[tuple[Record, bool]]:
    """Each text's record, and whether its frames are a choice among those that it has."""
    if isinstance(parsed, str | Path):
        yield from ((Result(record).record, False) for record in read_records(Path(parsed)))
        return
    single = isinstance(parsed, Result | Match | FrameView | Mapping) or hasattr(parsed, "_")
    items = (item.frame if isinstance(item, Match) else item for item in _unfolded([parsed] if single else parsed))
    for passage, group in groupby(items, lambda item: item.passage if isinstance(item, FrameView) else None):
        if passage is None:
            yield from ((_whole(item), False) for item in group)
        else:
            record = passage.to_record()
            numbers = dict.fromkeys(frame.number for frame in group)
            yield replace(record, frames=tuple((record.frames or ())[number] for number in numbers)), True


def _unfolded(items: Iterable[Any]) -> Iterator[Any]:
    """A Span stands for its frames."""
    for item in items:
        yield from item._.frames if hasattr(item, "start_char") else [item]


def _whole(item: Any) -> Record:
    if isinstance(item, Mapping):
        return Result(record_from_json(item)).record
    if isinstance(item, Result):
        return item.record
    from spacy.tokens import Doc

    from ..tokens.passage import DocPassage

    if not isinstance(item, Doc):
        raise TypeError(f"expected a parsed Doc, a Span, a stored result, a frame or a match, not {item!r:.40}")
    return DocPassage.of(item).to_record()
