"""The scores of PropBank's arguments, by the rules of CoNLL-2005's srl-eval.pl."""

from collections.abc import Sequence

from ..frames.frame import Frame, Spans
from ..frames.lexicon import PREDICATE
from .counts import Counts
from .frames import Pair


def proposition_scores(pairs: Sequence[Pair]) -> dict[str, float | None]:
    """Nothing, unless the gold holds propositions."""
    if {frame.name for pair in pairs for frame in pair.gold} != {PREDICATE}:
        return {}
    counts, perfect = proposition_counts(pairs)
    return {**counts.scores("propositions"), "propositions_perfect": perfect}


def proposition_counts(pairs: Sequence[Pair]) -> tuple[Counts, float]:
    """The arguments, and the share of propositions with all of theirs right. A predicate that the gold lacks is skipped."""
    counts = Counts()
    perfect = []
    for _, gold, predicted in pairs:
        by_verb = {frame.target[0][0]: frame for frame in predicted}
        for frame in gold:
            expected, found = _arguments(frame), _arguments(by_verb.get(frame.target[0][0]))
            counts.add(expected, found)
            perfect.append(expected == found)
    return counts, sum(perfect) / len(perfect)


def _arguments(frame: Frame | None) -> dict[tuple[str, Spans], int]:
    """C-A1 continues the latest A1, or is one if there is none."""
    arguments: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for span, label in sorted((span, role.name) for role in (frame and frame.roles) or () for span in role.spans):
        name = label.removeprefix("C-")
        if name == label or name not in latest:
            latest[name] = []
            arguments.append((name, latest[name]))
        latest[name].append(span)
    return {(name, tuple(spans)): 1 for name, spans in arguments}
