"""Map the parser over chunks, in this process or in several."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any

from ..errors import InputError
from .chunks import Chunk
from .job import Job, Outcome

_job: tuple[Job, int]


def parse_here(chunks: Iterable[Chunk], job: Job, gpu_id: int) -> Iterator[list[Outcome]]:
    return map(_loaded(job, gpu_id), chunks)


def _loaded(job: Job, gpu_id: int) -> Any:
    """The libraries' objects live to the end. Searching them for garbage would take a third of a short run."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        from .parser import Parser

        return Parser(job, gpu_id)
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)


def parse_in_workers(chunks: Iterable[Chunk], job: Job, gpu_id: int, workers: int) -> Iterator[list[Outcome]]:
    """In order, with two chunks at most on their way to each worker."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (job, gpu_id, workers))
    pending: deque[Future[list[Outcome]]] = deque()
    try:
        for chunk in chunks:
            if chunk:
                pending.append(pool.submit(_parse, chunk))
            while pending and (len(pending) >= 2 * workers or pending[0].done()):
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenProcessPool:
        raise InputError("a worker was killed, perhaps for want of memory; use fewer --workers, and --resume") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Job, gpu_id: int, workers: int) -> None:
    global _job
    _job = job, gpu_id
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import torch

    torch.set_num_threads(max(1, torch.get_num_threads() // workers))


def _exit_with_parent() -> None:
    """A pool's workers would otherwise outlive a parent that is killed."""
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


@cache
def _parser() -> Any:
    return _loaded(*_job)


def _parse(chunk: Chunk) -> list[Outcome]:
    return _parser()(chunk)
