"""Gather records into the chunks that are parsed, sent to workers and written together."""

import queue
import threading
from collections.abc import Iterable, Iterator

from ..corpora.records import Record
from .reading import Item

Chunk = list[Item]

CHUNK_CHARACTERS = 50_000
CHUNK_RECORDS = 1000
_PAUSE_SECONDS = 0.05


def size_of(item: Item) -> int:
    return len(item.text) if isinstance(item, Record) else 0


def chunked(items: Iterable[Item | None]) -> Iterator[Chunk]:
    """A None ends the chunk so far, even an empty one. A run that resumes after a chunk gets the same later ones."""
    chunk: Chunk = []
    characters = 0
    for item in items:
        if item is not None:
            chunk.append(item)
            characters += size_of(item)
        if item is None or characters >= CHUNK_CHARACTERS or len(chunk) >= CHUNK_RECORDS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def with_pauses(items: Iterable[Item]) -> Iterator[Item | None]:
    """The items of a stream, and a None each time that it keeps us waiting, so that what has come is answered."""
    arrived: queue.Queue[Item | BaseException] = queue.Queue(CHUNK_RECORDS)

    def fetch() -> None:
        try:
            for item in items:
                arrived.put(item)
            raise StopIteration
        except BaseException as end:
            arrived.put(end)

    threading.Thread(target=fetch, daemon=True).start()
    while True:
        try:
            item = arrived.get(timeout=_PAUSE_SECONDS)
        except queue.Empty:
            yield None
            continue
        if isinstance(item, StopIteration):
            return
        if isinstance(item, BaseException):
            raise item
        yield item
