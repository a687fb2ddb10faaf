"""The files of a corpus, whether it is a folder, a zip archive or a single file."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from ..errors import InputError


@dataclass(frozen=True)
class Entry:
    name: str
    directory: str
    place: str
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Folder:
    path: Path

    def files(self, *suffixes: str) -> Iterator[Entry]:
        """The files with one of the suffixes at any depth, hidden ones apart, in order of their paths.

        A single file is taken whatever its name.
        """
        entries = self._entries()
        if self.path.suffix != ".zip" and not self.path.is_dir():
            return entries
        return (entry for entry in entries if entry.name.endswith(suffixes) and not entry.name.startswith("."))

    def _entries(self) -> Iterator[Entry]:
        if not self.path.exists():
            raise InputError(f"{self.path}: no such file or folder")
        if self.path.suffix != ".zip":
            for path in sorted(self.path.rglob("*")) if self.path.is_dir() else [self.path]:
                yield Entry(path.name, path.parent.name, str(path), path.read_bytes)
            return
        if not zipfile.is_zipfile(self.path):
            raise InputError(f"{self.path}: not a zip archive")
        with zipfile.ZipFile(self.path) as archive:
            for name in sorted(archive.namelist()):
                member = PurePosixPath(name)
                yield Entry(member.name, member.parent.name, f"{self.path}/{name}", partial(archive.read, name))
