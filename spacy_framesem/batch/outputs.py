"""The output formats. Some can be appended to, chunk by chunk, and the rest are written whole."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..corpora.records import Record, record_to_line
from ..results.table import Layout

Numbered = Iterable[tuple[int, Record]]  # Each record with its number in the input.

APPENDABLE = ("jsonl", "csv")
WHOLE = ("parquet", "spacy", "html")
TABLES = ("csv", "parquet")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_PARQUET_GROUP_ROWS = 50_000


class Encoder(NamedTuple):
    header: bytes
    encode: Callable[[Numbered], bytes]


JSON_LINES = Encoder(b"", lambda records: b"".join([record_to_line(record) for _, record in records]))


def csv_encoder(layout: Layout) -> Encoder:
    """The byte-order mark makes Excel read UTF-8. pandas and R skip it."""
    return Encoder(b"\xef\xbb\xbf" + _csv([list(layout.columns)]), lambda records: _csv(_rows(layout, records)))


def _rows(layout: Layout, records: Numbered) -> Iterator[Sequence[Any]]:
    return (row for number, record in records for row in layout.rows(record, number))


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) if type(cell) is str else cell for cell in row] for row in rows)
    return text.getvalue().replace("\0", "\ufffd").encode()  # pandas and R would cut a cell short at a NUL.


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. A number is harmless."""
    if not cell.lstrip(" \n").startswith(_FORMULA_STARTS) or (
        cell[0] == "-" and cell[1:].replace(".", "", 1).isdecimal()
    ):
        return cell
    return f"'{cell}"


def arrow_table(layout: Layout, rows: Sequence[Sequence[Any]]) -> Any:
    import pyarrow as arrow

    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
    types |= {date: arrow.date32(), datetime: arrow.timestamp("us")}
    schema = arrow.schema([(name, types[kind]) for name, kind in layout.columns.items()])
    return arrow.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


def write_parquet(path: Path, layout: Layout, records: Numbered) -> None:
    from pyarrow.parquet import ParquetWriter

    rows = _rows(layout, records)
    with ParquetWriter(path, arrow_table(layout, []).schema) as writer:
        while group := list(islice(rows, _PARQUET_GROUP_ROWS)):
            writer.write_table(arrow_table(layout, group))
