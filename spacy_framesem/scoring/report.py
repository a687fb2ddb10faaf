"""The scores of one file of predictions against its gold, and the way all scores are shown."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from ..corpora.records import Record
from ..errors import InputError
from ..frames.lexicon import Lexicon
from .frames import Pair, end_to_end_counts, frame_counts, semeval_counts, target_counts
from .parseval import Parseval
from .propositions import proposition_scores

_COUNTED = {
    "targets": "Targets",
    "roles": "Roles (SemEval-2007 arguments)",
    "propositions": "Arguments (CoNLL-2005)",
    "frames_from_text": "Targets with their frames",
    "end_to_end": "End to end",
    "full_structure": "Full structure (SemEval-2007)",
    "trees": "Trees (Parseval)",
}
_SINGLE = {
    "frames_acc": "Frames, given the lexical unit",
    "frames_acc_ambiguous": "  on ambiguous units",
    "frames_acc_without_unit": "Frames, given the target alone",
    "propositions_perfect": "Perfect propositions",
    "tags_acc": "Tags",
    "frames_calibration_error": "Calibration error of frames",
    "roles_calibration_error": "Calibration error of roles",
}


def file_scores(gold: Iterable[Record], predicted: Iterable[Record], lexicon: Lexicon) -> dict[str, float | None]:
    pairs = list(_pairs(gold, predicted))
    return {
        **target_counts(pairs).scores("targets"),
        **semeval_counts(pairs, lexicon, with_frames=False).scores("roles"),
        **proposition_scores(pairs),
        **frame_counts(pairs).scores("frames_from_text"),
        **end_to_end_counts(pairs).scores("end_to_end"),
        **semeval_counts(pairs, lexicon, with_frames=True).scores("full_structure"),
    }


def _pairs(gold: Iterable[Record], predicted: Iterable[Record]) -> Iterator[Pair]:
    for expected, found in zip_longest(gold, predicted):
        if expected is None or found is None:
            raise InputError(f"{(expected or found).place}: the other file has ended")
        if expected.text != found.text:
            raise InputError(f"{found.place}: not the text of {expected.place}")
        yield Pair(expected.text, expected.frames or (), found.frames or ())


def report(scores: Mapping[str, float | None]) -> str:
    """In percent. A score for which the gold has nothing is left out."""
    rows = [(title, [scores.get(f"{name}_{part}") for part in "prf"]) for name, title in _COUNTED.items()]
    rows += [(title, [scores.get(name)]) for name, title in _SINGLE.items()]
    lines = [
        f"{title:32}" + "".join(f"{100 * (value or 0):10.2f}" for value in values).rjust(30)
        for title, values in rows
        if None not in values
    ]
    if not lines:
        raise InputError("nothing to score: the gold has no frames and no trees")
    return "\n".join([f"{'':32}{'Precision':>10}{'Recall':>10}{'F1':>10}", *lines])


def comparison(before: Mapping[str, float | None], after: Mapping[str, float | None], *, complete: bool) -> str:
    """In percent. Precision from text is left out unless the gold is `complete`."""
    titles = {
        "frames_from_text_r": "Targets found, with their frames",
        "frames_acc_without_unit": _SINGLE["frames_acc_without_unit"],
        "roles_f": "Role F1, given the frames",
        **({"targets_f": "Target F1", "end_to_end_f": "End-to-end F1"} if complete else {}),
    }
    lines = [
        f"{title:34}{100 * (before[key] or 0):8.1f}{100 * (after[key] or 0):8.1f}"
        for key, title in titles.items()
        if after.get(key) is not None
    ]
    return "\n".join([f"{'':34}{'Before':>8}{'After':>8}", *lines])


def parseval_report(scores: Parseval, *, beta: float, by_label: bool) -> str:
    labels = sorted(scores.by_label.items(), key=lambda item: (-item[1].gold, item[0])) if by_label else []
    lines = [f"{'':10}{'Matched':>10}{'Gold':>10}{'Predicted':>10}{'Precision':>10}{'Recall':>10}{f'F{beta:g}':>10}"]
    for label, counts in [("All", scores.brackets), *labels]:
        shares = "".join(f"{100 * share:10.2f}" for share in (counts.precision, counts.recall, counts.f_score(beta)))
        lines.append(f"{label:10}{counts.matched:10.0f}{counts.gold:10.0f}{counts.predicted:10.0f}{shares}")
    others = {
        "Complete match": 100 * scores.complete / scores.sentences,
        "Mean crossing": scores.crossing / scores.sentences,
        "No crossing": 100 * scores.uncrossed / scores.sentences,
        "Tags": 100 * scores.right_tags / max(1, scores.words),
    }
    lines += [
        "",
        f"{'Sentences':16}{scores.sentences:8}",
        *(f"{name:16}{value:8.2f}" for name, value in others.items()),
    ]
    return "\n".join(lines)
