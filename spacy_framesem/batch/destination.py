"""Where a run's records go: a file whose extension picks the format, or standard output."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..corpora.files import written_whole
from ..corpora.records import Record
from ..errors import InputError
from ..results.table import Layout
from .inputs import STANDARD_INPUT, format_of
from .journal import Appender, Progress, journal_of
from .outputs import APPENDABLE, JSON_LINES, WHOLE, csv_encoder, write_parquet


class Finished(NamedTuple):
    """What came of one chunk of `items` inputs. The records have their numbers in the input."""

    records: list[tuple[int, Record]]
    items: int
    problems: int


@dataclass(frozen=True)
class Destination:
    """`filtered` says that the records hold only the frames that were searched for."""

    path: Path | None = None
    force: bool = False
    resume: bool = False
    filtered: bool = False

    @property
    def format(self) -> str:
        if self.path is None:
            return "view" if sys.stdout.isatty() else "jsonl"
        return format_of(self.path)

    def spared(self, files: Sequence[Path], named: Sequence[Path]) -> list[Path]:
        """Refuse an output that would lose something. Returns the inputs, less our own output in an input folder."""
        path = self.path
        if self.resume and (path is None or self.format not in APPENDABLE):
            raise InputError("--resume needs -o with a .jsonl or .csv file")
        if path is None:
            return list(files)
        if self.format not in (APPENDABLE if path.suffix.lower() == ".gz" else APPENDABLE + WHOLE):
            raise InputError(f"{path}: unknown format; end the name in .{', .'.join(APPENDABLE + WHOLE)}")
        if not path.exists():
            return list(files)
        if not path.is_file():
            raise InputError(f"{path}: not a file")
        own = path.stat()
        same = {file for file in files if os.path.samestat(own, os.fstat(0) if file == STANDARD_INPUT else file.stat())}
        if same and (same.intersection(named) or not journal_of(path).exists()):
            raise InputError(f"{path}: this is an input too, and an input is never overwritten")
        if not (self.force or self.resume):
            resuming = ", or --resume to go on with it" if self.format in APPENDABLE and not self.filtered else ""
            raise InputError(f"{path}: the file exists; add --force to overwrite it{resuming}")
        return [file for file in files if file not in same]

    def write(self, chunks: Iterator[Finished], layout: Layout, progress: Progress) -> None:
        if self.path is None:
            self._print(chunks)
        elif self.format in APPENDABLE:
            encoder = csv_encoder(layout) if self.format == "csv" else JSON_LINES
            appender = Appender(self.path, progress)
            # Nothing is touched until a chunk is ready, so a run that cannot start leaves the old output alone.
            for records, items, problems in chunks:
                header = b"" if progress.size else encoder.header
                appender.append(header + encoder.encode(records), items=items, problems=problems)
            appender.append(b"" if progress.size else encoder.header)
            appender.finish()
        else:
            with written_whole(self.path) as draft:
                self._write_whole(draft, (pair for chunk in chunks for pair in chunk.records), layout)

    def _print(self, chunks: Iterable[Finished]) -> None:
        for chunk in chunks:
            if self.format == "view":
                from ..visualize.terminal import show

                show((record for _, record in chunk.records), only_framed=self.filtered)
            else:
                sys.stdout.buffer.write(JSON_LINES.encode(chunk.records))
                sys.stdout.buffer.flush()

    def _write_whole(self, path: Path, numbered: Iterable[tuple[int, Record]], layout: Layout) -> None:
        if self.format == "parquet":
            write_parquet(path, layout, numbered)
        elif self.format == "html":
            from ..visualize.page import page_of

            path.write_bytes(page_of(numbered, only_framed=self.filtered).encode())
        else:
            from .docbins import write_docs

            write_docs(path, (record for _, record in numbered))
