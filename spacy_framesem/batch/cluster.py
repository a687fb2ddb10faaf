"""Map the parser over chunks on Ray Data."""

import logging
import os
import pickle
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..corpora.records import record_to_json, to_json
from ..errors import InputError
from .chunks import Chunk, chunked
from .job import Job, Outcome
from .reading import Problem, Reading, attempt

LOCAL = "local"
# Ray reads these when it is imported. The second keeps a local Ray on loopback, on Linux too.
LOCAL_SETTINGS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


class BatchParser:
    """A step for Ray Data's `map_batches`. It adds the columns `frames`, as JSON, and `framesem_error`."""

    def __init__(
        self, text_column: str = "text", *, model: str | None = None, min_score: float = 0.0, gpu: bool = False
    ) -> None:
        from .parser import Parser

        self._column = text_column
        self._parser = Parser(Job(model=model, min_score=min_score), 0 if gpu else -1)

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, Any]:
        if self._column not in batch:
            raise InputError(f"no column named {self._column!r} (found: {', '.join(batch)}); name it with text_column")
        items = (attempt(Reading().record, {"text": text}, self._column) for text in batch[self._column])
        outcomes = [outcome for chunk in chunked(items) for outcome in self._parser(chunk)]
        frames = [
            "[]" if isinstance(one, Problem | None) else to_json(record_to_json(one)["frames"]).decode()
            for one in outcomes
        ]
        errors = [one.message if isinstance(one, Problem) else "" for one in outcomes]
        return {**batch, "frames": np.array(frames, dtype=object), "framesem_error": np.array(errors, dtype=object)}


class _ChunkParser:
    """A row holds one whole chunk, so that its batch is the one that a single process would parse."""

    def __init__(self, job: Job, gpu_id: int) -> None:
        from .parser import Parser

        self._parser = Parser(job, gpu_id)

    def __call__(self, row: Mapping[str, bytes]) -> dict[str, bytes]:
        return {"outcomes": pickle.dumps(self._parser(pickle.loads(row["chunk"])))}


def parse_on_ray(
    chunks: Iterable[Chunk], job: Job, gpu_id: int, workers: int | None, address: str
) -> Iterator[list[Outcome]]:
    """In order. The input waits in Ray's object store, which spills to disk, so that a lost chunk is parsed again."""
    ray = _connected(address)
    import pyarrow

    try:
        blocks = [ray.put(pyarrow.table({"chunk": [pickle.dumps(chunk)]})) for chunk in chunks if chunk]
        if not blocks:
            return
        resource = "GPU" if gpu_id >= 0 else "CPU"
        if not (units := int(ray.cluster_resources().get(resource, 0))):
            raise InputError(f"the Ray cluster has no {resource}")
        actors = min(workers or units, units, len(blocks))
        parsed = ray.data.from_arrow_refs(blocks).map(
            _ChunkParser,
            fn_constructor_args=(job, min(gpu_id, 0)),
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors, initial_size=actors),
            num_cpus=1,
            num_gpus=int(gpu_id >= 0),
        )
        for batch in parsed.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from map(pickle.loads, batch["outcomes"].to_pylist())
    finally:
        ray.shutdown()


def _connected(address: str) -> Any:
    if address == LOCAL:
        os.environ.update(LOCAL_SETTINGS)
    try:
        import ray.data
    except ImportError:
        raise InputError('--ray needs Ray: install spacy-framesem with its extra, as in pip install ".[ray]"') from None
    own: dict[str, Any] = {"include_dashboard": False} if address == LOCAL else {}
    ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    return ray
