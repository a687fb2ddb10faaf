"""Choose a trained pipeline's thresholds, and calibrate its scores, on dev data."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..batch.parser import made_by
from ..corpora.records import Record
from ..errors import InputError
from ..frames.frame import Frame
from ..scoring.calibration import fit_scaling
from ..scoring.frames import Pair, judged_frames, judged_roles, judged_targets, semeval_counts, target_counts
from ..tokens.frames import write_frames

_EAGERNESS = [step / 2 for step in range(-4, 9)]
_THRESHOLDS = [step / 20 for step in range(4, 15)]


def tune(nlp: Language, records: Sequence[Record]) -> dict[str, dict[str, Any]]:
    """Returns the settings that it has put in each component's `cfg`.

    Each head is calibrated where the heads before it were right, so the product of their scores is calibrated too.
    """
    records = [record for record in records if record.frames and record.complete]
    if not records:
        raise InputError('tuning needs records with frames and "complete": true')
    names = made_by(nlp, "framenet_targets", "frame_classifier", "frame_roles")
    heads: dict[str, Any] = {nlp.get_pipe_meta(name).factory: nlp.get_pipe(name) for name in names}
    docs = list(nlp.pipe((record.text for record in records), disable=names))
    given: list[list[Frame]] = [[] for _ in docs]

    def pairs(head: Any) -> list[Pair]:
        return _predicted(head, docs, given, records)

    for head in heads.values():
        head.cfg.pop("calibration", None)
    if targets := heads.get("framenet_targets"):
        _choose(targets, "eagerness", _EAGERNESS, lambda: target_counts(pairs(targets)).f1)
        targets.cfg["calibration"] = fit_scaling(list(judged_targets(pairs(targets))))
    if classifier := heads.get("frame_classifier"):
        given = [[Frame(frame.target) for frame in record.frames or ()] for record in records]
        classifier.cfg["calibration"] = fit_scaling(list(judged_frames(pairs(classifier))))
    if roles := heads.get("frame_roles"):
        given = [[Frame(*frame[:3]) for frame in record.frames or ()] for record in records]
        for key in ("threshold", "piece_threshold"):
            _choose(roles, key, _THRESHOLDS, lambda: semeval_counts(pairs(roles), roles.lexicon, with_frames=False).f1)
        roles.cfg["calibration"] = fit_scaling(list(judged_roles(pairs(roles))))
    return {head.name: {key: value for key, value in head.cfg.items() if key != "sizes"} for head in heads.values()}


def _predicted(
    head: Any, docs: Sequence[Doc], given: Sequence[Sequence[Frame]], records: Sequence[Record]
) -> list[Pair]:
    for doc, frames in zip(docs, given, strict=True):
        write_frames(doc, frames)
    found = head.predict(docs)
    return [Pair(record.text, record.frames or (), frames or ()) for record, frames in zip(records, found, strict=True)]


def _choose(head: Any, key: str, values: Sequence[float], measure: Callable[[], float]) -> None:
    """A value is judged along with its two neighbours, since a dev set is small and one score is noisy."""
    scores = []
    for value in values:
        head.cfg[key] = value
        scores.append(measure())
    best = max(range(1, len(values) - 1), key=lambda at: (sum(scores[at - 1 : at + 2]), -abs(2 * at - len(values))))
    head.cfg[key] = values[best]
