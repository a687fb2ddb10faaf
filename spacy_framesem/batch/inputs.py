"""Files, folders and standard input, as one stream of records."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from .. import MAX_CHARACTERS
from ..corpora.files import located, open_bytes
from ..corpora.records import Record, fields_of_line
from ..errors import InputError
from .reading import Item, Problem, Reading, attempt
from .tables_in import read_csv, read_parquet, read_xlsx

STANDARD_INPUT = Path("-")


def _read_text(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    yield reading.record_of_text(reading.decoded(file).read(MAX_CHARACTERS + 1), name, id=name)


def _read_lines(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    """A text on each line, or a JSON object if the format says so. With no format, the first line decides."""
    lines = ((number, line) for number, line in enumerate(reading.decoded(file), 1) if line.strip("\x1a \t\r\n"))
    if first := next(lines, None):
        is_json = reading.format == "jsonl" or (reading.format is None and first[1].lstrip().startswith("{"))
        for number, line in chain([first], lines):
            yield attempt(_json_record if is_json else _line_record, line, number, f"{name}: line {number}", reading)


def _json_record(line: str, number: int, place: str, reading: Reading) -> Record:
    return reading.record(fields_of_line(line.encode(errors="surrogateescape"), place), place)


def _line_record(line: str, number: int, place: str, reading: Reading) -> Record:
    return reading.record_of_text(line.rstrip("\r\n"), place, line=number)


def _read_docs(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    from .docbins import read_docs

    return read_docs(file, name, reading)


READERS: dict[str, Callable[[IO[bytes], str, Reading], Iterator[Item]]] = {
    "txt": _read_text,
    "lines": _read_lines,
    "jsonl": _read_lines,
    "csv": read_csv,
    "tsv": read_csv,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
    "spacy": _read_docs,
}


def format_of(path: Path) -> str:
    """The extension, under a .gz if there is one."""
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def find_files(paths: Sequence[Path], reading: Reading) -> tuple[list[Path], Counter[str]]:
    """The files to read, and the count by extension of those in the folders that are of no known format."""
    files = []
    skipped: Counter[str] = Counter()
    for path in paths:
        if path.is_dir():
            shown = (file for file in path.rglob("*") if not any(map(_is_hidden, file.relative_to(path).parts)))
            for file in sorted(file for file in shown if file.is_file()):
                if reading.format or format_of(file) in READERS:
                    files.append(file)
                else:
                    skipped[file.suffix or "no extension"] += 1
        elif path != STANDARD_INPUT and not path.exists():
            raise InputError(f"{path}: no such file or folder")
        elif is_stream(path) or reading.format or format_of(path) in READERS:
            files.append(path)
        else:
            raise InputError(f"{path}: unknown format; name one of {', '.join(READERS)} with --input-format")
    if not files:
        raise InputError(
            f"{paths[0]}: no file here ends in .{', .'.join(READERS)}; name the format with --input-format"
        )
    return files, skipped


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # The latter is Excel's lock on an open workbook.


def is_stream(path: Path) -> bool:
    """Whether the input can be read only once."""
    return path == STANDARD_INPUT or not path.is_file()


def read_items(files: Sequence[Path], reading: Reading) -> Iterator[Item]:
    for path in files:
        name = "standard input" if path == STANDARD_INPUT else path.as_posix().encode(errors="replace").decode()
        kind = reading.format or (format_of(path) if format_of(path) in READERS else None)
        try:
            with located(name), _opened(path) as file:
                yield from READERS[kind or "lines"](file, name, replace(reading, format=kind))
        except InputError as error:
            yield Problem(str(error))
        except OSError as error:
            yield Problem(f"{name}: {error.strerror}")


def _opened(path: Path) -> IO[bytes]:
    return open(sys.stdin.fileno(), "rb", closefd=False) if path == STANDARD_INPUT else open_bytes(path)
