"""Records from the rows of CSV, Excel and Parquet files."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice, zip_longest
from typing import IO, Any

from .. import MAX_CHARACTERS
from ..corpora.files import located
from ..corpora.records import Record
from ..errors import InputError
from .reading import Item, Problem, Reading, attempt, readable

Row = tuple[Sequence[Any], str] | Problem  # The cells and their place.

HEADER_ROWS = 100
_DELIMITERS = ["\t", ";", "|", ","]  # Where several would do, the first is least likely to be part of a name.
_NO_DELIMITER = "\x1f"


def read_csv(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    csv.field_size_limit(2 * MAX_CHARACTERS)
    lines = reading.decoded(file)
    head = list(islice(lines, HEADER_ROWS))
    candidates = [line for line in head if reading.text_column.casefold() in line.casefold()]
    for dialect in map(_dialect, candidates):
        if any(_is_header(row, reading) for row in _csv_rows(head, name, dialect)):
            return _records(_csv_rows(chain(head, lines), name, dialect), reading)
    first = next((readable(line) for line in head if line.strip()), "")
    raise reading.no_text_column(next(csv.reader([first], **_dialect(first))))


def _dialect(header: str) -> dict[str, Any]:
    sniffer = csv.Sniffer()
    sniffer.preferred = _DELIMITERS
    try:
        dialect = sniffer.sniff(header[:2000], "".join(_DELIMITERS))
    except csv.Error:  # There is one column.
        return {"delimiter": _NO_DELIMITER}
    return {"delimiter": dialect.delimiter, "skipinitialspace": dialect.skipinitialspace}


def _csv_rows(lines: Iterable[str], name: str, dialect: dict[str, Any]) -> Iterator[Row]:
    reader = csv.reader(lines, strict=True, **dialect)
    while True:
        first = reader.line_num + 1
        try:
            yield next(reader), f"{name}: line {first}"
        except StopIteration:
            return
        except csv.Error as error:
            place = f"line {first}" if reader.line_num == first else f"lines {first} to {reader.line_num}"
            yield Problem(f"{name}: {place}: {error}; quote the cell, and double each quotation mark inside it")


def read_xlsx(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    """Every sheet that has the text column."""
    import openpyxl

    found = False
    with _library("an Excel workbook"), closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs save wrong ones, which would cut the sheet short.
            rows = (
                ([_value(cell) for cell in row], f"{name}: {sheet.title}, row {at}") for at, row in enumerate(sheet, 1)
            )
            head = list(islice(rows, HEADER_ROWS))
            if any(_is_header(row, reading) for row in head):
                found = True
                yield from _records(chain(head, rows), reading)
        if not found:
            raise reading.no_text_column(filter(None, next((cells for cells, _ in head if any(cells)), ())))


def _value(cell: Any) -> Any:
    """The value as Excel shows it, where that is text: 7 in the format "000" is "007"."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def read_parquet(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    from pyarrow.parquet import ParquetFile

    with _library("a Parquet file"):
        table = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        if not any(map(reading.is_text_column, table.schema_arrow.names)):
            raise reading.no_text_column(table.schema_arrow.names)
        rows = (row for batch in table.iter_batches(1024) for row in batch.to_pylist())
        yield from (attempt(reading.record, row, f"{name}: row {at}") for at, row in enumerate(rows, 1))


@contextmanager
def _library(kind: str) -> Iterator[None]:
    """On a damaged file these libraries raise whatever their zip, XML or Thrift parser did."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"not {kind}, or a damaged one ({' '.join(str(error).split())})") from None


def _is_header(row: Row, reading: Reading) -> bool:
    return not isinstance(row, Problem) and any(map(reading.is_text_column, row[0]))


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _records(rows: Iterator[Row], reading: Reading) -> Iterator[Item]:
    cells, place = next(row for row in rows if _is_header(row, reading))  # type: ignore[misc]
    header = ["" if cell is None else readable(str(cell)).strip() for cell in cells]
    names = [name if name not in header[:at] or not name else f"{name}_{at + 1}" for at, name in enumerate(header)]
    if any(reading.is_text_column(name) and header.count(name) > 1 for name in header):
        raise InputError(f"{place}: two columns are named {reading.text_column!r}; rename one")
    for row in rows:
        if isinstance(row, Problem):
            yield row
        elif not all(map(_is_empty, row[0])):
            yield attempt(_record, names, *row, reading)


def _record(names: Sequence[str], cells: Sequence[Any], place: str, reading: Reading) -> Record:
    fields = {}
    with located(place):
        if not all(map(_is_empty, cells[len(names) :])):
            raise InputError(f"{len(cells)} cells under {len(names)} headings; quote a cell that holds the delimiter")
        for at, (name, cell) in enumerate(zip_longest(names, cells[: len(names)])):
            if cell is not None and (isinstance(cell, str) or reading.is_text_column(name)):
                cell = readable(str(cell))
            if name or not _is_empty(cell):
                fields[name or f"column_{at + 1}"] = cell
    return reading.record(fields, place)
