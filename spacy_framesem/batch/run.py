"""A corpus run, from its inputs to its output."""

import hashlib
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from .. import __version__
from ..corpora.records import Record, to_json
from ..errors import InputError, printable
from ..results.table import Fields, Layout
from .chunks import chunked, with_pauses
from .destination import Destination, Finished
from .inputs import find_files, is_stream, read_items
from .job import Job, Mapper, Outcome, model_folder
from .journal import Progress, earlier_progress, hash_files
from .outputs import APPENDABLE, TABLES
from .reading import Item, Problem, Reading


@dataclass
class _Survey:
    """What one quick pass over the input shows: the work ahead, a table's columns, and whether it has changed."""

    count: int = 0
    fields: Fields = field(default_factory=Fields)
    digest: str = ""

    @classmethod
    def of(cls, items: Iterable[Item]) -> "_Survey":
        survey, hashed = cls(), hashlib.sha256()
        first_problem, any_record = None, False
        for item in items:
            survey.count += 1
            if isinstance(item, Problem):
                first_problem = first_problem or item
                hashed.update(b"?")
            else:
                any_record = True
                survey.fields.add(item.extra)
                hashed.update(to_json([item.text, item.extra, item.frames, item.doc]))
        if first_problem and not any_record:
            raise InputError(first_problem.message)
        survey.digest = hashed.hexdigest()
        return survey


def run(
    inputs: Sequence[Path] | Record, reading: Reading, mapper: Mapper, destination: Destination, job: Job | None = None
) -> int:
    """Returns the number of records that could not be read or parsed, each of which has been reported.

    job: what the mapper does, if it parses. Such a run is slow enough to survey first, and can be resumed.
    """
    with ExitStack() as stack:
        source, streaming = _source(inputs, reading, destination, stack)
        surveyed = not streaming and (job or destination.format in TABLES)
        survey = _Survey.of(source()) if surveyed else _Survey()
        progress = _progress(destination, survey, job) if job else Progress({})
        if progress.complete:
            _tell(f"{destination.path} is already complete.")
            return progress.problems
        items = islice(source(), progress.items, None)
        hidden = (
            destination.format == "view" or isinstance(inputs, Record) or (None if destination.path is None else False)
        )
        bar = tqdm(
            total=survey.count or None, initial=progress.items, unit="text", disable=hidden, delay=1, smoothing=0.05
        )
        tally = _Tally(stack.enter_context(bar), progress.items, progress.problems)
        outcomes = mapper(chunked(with_pauses(items) if streaming else items))
        destination.write((tally.finished(some) for some in outcomes if some), Layout(survey.fields), progress)
        return tally.problems


def _source(
    paths: Sequence[Path] | Record, reading: Reading, destination: Destination, stack: ExitStack
) -> tuple[Callable[[], Iterator[Item]], bool]:
    """A function that reads the input from its start, and whether it can be called only once."""
    if isinstance(paths, Record):
        destination.spared([], [])
        return lambda: iter([paths]), False
    files, skipped = find_files(paths, reading)
    files = destination.spared(files, paths)
    if skipped:
        _tell(f"Skipped files of unknown formats: {', '.join(f'{count} {kind}' for kind, count in skipped.items())}")
    streaming = any(map(is_stream, files))
    if streaming and (destination.resume or destination.format in TABLES):
        return _spooled(read_items(files, reading), stack), False
    return lambda: read_items(files, reading), streaming


def _spooled(items: Iterable[Item], stack: ExitStack) -> Callable[[], Iterator[Item]]:
    """A stream kept on disk, for the runs that must see all of it before they write."""
    spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    count = sum(1 for item in items if spool.write(pickle.dumps(item)))

    def again() -> Iterator[Item]:
        spool.seek(0)
        return (pickle.load(spool) for _ in range(count))

    return again


def _progress(destination: Destination, survey: _Survey, job: Job) -> Progress:
    if destination.path is None or destination.format not in APPENDABLE:
        return Progress({})
    folders = [model_folder(job.model), *([model_folder(job.beside)] if job.beside else [])]
    files = (
        path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file() and path.suffix != ".pyc"
    )
    identity = {
        "the input": survey.digest,
        "the model": hash_files(files),
        "the options": to_json(replace(job, model=None, beside=None)).decode(),
        "the version of spacy-framesem": __version__,
    }
    resuming = destination.resume and destination.path.exists()
    return earlier_progress(destination.path, identity) if resuming else Progress(identity)


@dataclass
class _Tally:
    bar: tqdm
    items: int
    problems: int

    def finished(self, outcomes: Sequence[Outcome]) -> Finished:
        problems = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
        for problem in problems:
            _tell(problem.message)
        records = [pair for pair in enumerate(outcomes, self.items + 1) if isinstance(pair[1], Record)]
        self.items += len(outcomes)
        self.problems += len(problems)
        self.bar.update(len(outcomes))
        return Finished(records, len(outcomes), len(problems))  # type: ignore[arg-type]


def _tell(message: str) -> None:
    tqdm.write(printable(message), file=sys.stderr)
