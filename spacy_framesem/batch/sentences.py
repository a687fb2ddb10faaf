"""The texts of one input, for the commands that stop at the first bad one."""

from collections.abc import Iterator
from pathlib import Path

from ..corpora.records import Record
from ..errors import InputError
from .inputs import find_files, read_items
from .reading import Problem, Reading


def texts_of(path: Path, *, lines: bool = False) -> Iterator[Record]:
    reading = Reading(format="lines" if lines else None)
    for item in read_items(find_files([path], reading)[0], reading):
        if isinstance(item, Problem):
            raise InputError(item.message)
        yield item


def tokenized(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that has a word, with its place."""
    return ((record.text, record.place) for record in texts_of(path, lines=True) if record.text.split())
