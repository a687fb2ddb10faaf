"""Annotated data in any of its formats: JSON Lines, CoNLL-2005, or open-sesame's CoNLL-2009."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from .columns import read_blocks
from .conll2005 import conll2005_text, read_conll2005
from .files import located, written_whole
from .records import Record, read_lines, record_from_line
from .sesame import is_sesame, read_sesame

_COLUMN_SUFFIXES = (".conll", ".props")


def has_columns(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(_COLUMN_SUFFIXES)


def records_or_errors(path: Path, losses: Counter[str] | None = None) -> Iterator[Record | InputError]:
    """`losses` counts what the file has and records cannot hold."""
    if not has_columns(path):
        for line, place in read_lines(path):
            try:
                yield record_from_line(line, place)
            except InputError as error:
                yield error
    elif blocks := list(read_blocks(path)):
        losses = Counter() if losses is None else losses
        yield from read_sesame(blocks) if is_sesame(blocks[0]) else read_conll2005(blocks, losses)


def read_annotated(path: Path, losses: Counter[str] | None = None) -> Iterator[Record]:
    for item in records_or_errors(path, losses):
        if isinstance(item, InputError):
            raise item
        yield item


def write_columns(path: Path, records: Iterable[Record], losses: Counter[str]) -> None:
    """In CoNLL-2005's format."""
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        for record in records:
            with located(record.place):
                if record.text.strip():
                    file.write(conll2005_text(record, losses))
                else:
                    losses["empty texts"] += 1
