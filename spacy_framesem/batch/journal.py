"""The ordered writer, and the hidden file beside its output that lets a stopped run go on."""

import gzip
import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from ..corpora.files import written_whole
from ..errors import InputError

FORMAT_VERSION = 1


class Progress(msgspec.Struct):
    """`identity` has a value for each thing that must not change. `size` bytes hold the first `items` records."""

    identity: dict[str, str]
    items: int = 0
    problems: int = 0
    size: int = 0
    last: tuple[int, str] = (0, "")  # The length and the hash of the latest bytes.
    complete: bool = False
    format: int = FORMAT_VERSION


def journal_of(output: Path) -> Path:
    return output.with_name(f".{output.name}.resume")


def hash_files(paths: Iterable[Path]) -> str:
    hashed = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashed.update(hashlib.file_digest(file, "sha256").digest())
    return hashed.hexdigest()


def _mark(data: bytes) -> tuple[int, str]:
    return len(data), hashlib.sha256(data).hexdigest() if data else ""


def earlier_progress(output: Path, identity: Mapping[str, str]) -> Progress:
    """How far the run that wrote the output had got."""
    try:
        progress = msgspec.json.decode(journal_of(output).read_bytes(), type=Progress)
    except (FileNotFoundError, msgspec.DecodeError):
        raise InputError(f"{output}: no record of the run that wrote this; start again with --force alone") from None
    if progress.format > FORMAT_VERSION:
        raise InputError(f"{output}: a later version wrote this; upgrade spacy-framesem to resume it")
    changed = [name for name in identity if identity[name] != progress.identity.get(name)]
    with output.open("rb") as file:
        file.seek(progress.size - progress.last[0])
        if _mark(file.read(progress.last[0])) != progress.last or (progress.complete and file.read(1)):
            changed.append("the output")
    if changed:
        raise InputError(
            f"{output}: cannot resume after a change to {' and '.join(changed)}; start again with --force alone"
        )
    return progress


class Appender:
    """The bytes reach the disk before the journal tells of them, so that a kill loses one chunk at most."""

    def __init__(self, output: Path, progress: Progress) -> None:
        self._output = output
        self.progress = progress

    def append(self, data: bytes, *, items: int = 0, problems: int = 0) -> None:
        progress = self.progress
        if not progress.size:
            self._save()
        if self._output.suffix.lower() == ".gz":
            data = gzip.compress(data, compresslevel=6, mtime=0)
        with self._output.open("ab") as file:
            file.truncate(progress.size)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        progress.items += items
        progress.problems += problems
        progress.size += len(data)
        progress.last = _mark(data) if data else progress.last
        self._save()

    def finish(self) -> None:
        self.progress.complete = True
        self._save()

    def _save(self) -> None:
        with written_whole(journal_of(self._output)) as draft, draft.open("wb") as file:
            file.write(msgspec.json.encode(self.progress))
            file.flush()
            os.fsync(file.fileno())
