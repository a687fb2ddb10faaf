"""What a run is asked to do, as plain values that can be sent to workers and compared on resuming."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from .. import EMBEDDED_PATH
from ..corpora.records import Record
from ..errors import InputError
from ..frames.frame import above
from ..results.matcher import FrameMatcher
from ..results.stored import Result
from .chunks import Chunk
from .reading import Problem

Outcome = Record | Problem | None  # None stands for a record that a filter has dropped.
Mapper = Callable[[Iterable[Chunk]], Iterable[list[Outcome]]]


@dataclass(frozen=True)
class Job:
    """
    model, beside: the frame pipeline, and one that runs before it for entities and lemmas; each a folder or a package.
    patterns: if there are any, only the frames that match are kept.
    trees, docs: whether the output needs each text's trees, and its Doc.
    """

    model: str | None = None
    beside: str | None = None
    given: Literal["targets", "frames"] | None = None
    min_score: float = 0.0
    patterns: tuple[Mapping[str, Any], ...] = ()
    trees: bool = False
    docs: bool = False

    def matcher(self) -> FrameMatcher | None:
        if not self.patterns:
            return None
        matcher = FrameMatcher(model_folder(self.model))
        matcher.add("wanted", self.patterns)
        return matcher

    def check(self) -> None:
        """Refuse a wrong name before any work is done."""
        model_folder(self.model)
        model_folder(self.beside)
        self.matcher()

    def searcher(self) -> Mapper:
        """The job's filter alone, for records that are already parsed."""
        return partial(map, partial(matching, matcher=self.matcher(), min_score=self.min_score))


def model_folder(model: str | None) -> Path:
    if model is None:
        return EMBEDDED_PATH
    if model.isidentifier() and not Path(model, "config.cfg").exists() and (spec := find_spec(model)) and spec.origin:
        return Path(spec.origin).parent
    if not Path(model, "config.cfg").is_file():
        raise InputError(f"{model}: neither the folder of a spaCy pipeline nor an installed one")
    return Path(model)


def matching(chunk: Chunk, matcher: FrameMatcher | None, min_score: float = 0.0) -> list[Outcome]:
    """Each record with only the frames that match and have the score, or None where a matcher leaves it none."""

    def filtered(record: Record) -> Record | None:
        frames = [match.frame.record for match in matcher(Result(record))] if matcher else record.frames or ()
        kept = tuple(above(frames, min_score) if min_score else frames)
        return replace(record, frames=kept) if kept or not matcher else None

    return [filtered(item) if isinstance(item, Record) else item for item in chunk]
