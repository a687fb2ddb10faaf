"""The scores of targets, frames and roles, in characters against all gold."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..frames.frame import Frame, join_adjacent
from ..frames.lexicon import Lexicon
from .counts import Counts

Items = dict[Any, float]


class Pair(NamedTuple):
    text: str
    gold: Sequence[Frame]
    predicted: Sequence[Frame]


def target_counts(pairs: Iterable[Pair]) -> Counts:
    return _count(pairs, lambda text, frames: dict.fromkeys(_by_target(text, frames), 1))


def frame_counts(pairs: Iterable[Pair]) -> Counts:
    """Targets with their frames. On the long-tail set, the recall is the long-tail score."""
    return _count(pairs, lambda text, frames: {(at, frame.name): 1 for at, frame in _by_target(text, frames).items()})


def frame_accuracy(pairs: Iterable[Pair], counted: Callable[[Frame], bool] = bool) -> float | None:
    """Accuracy over every annotation, where the predicted frames are those of the gold targets, in their order."""
    verdicts = [
        expected.name == found.name
        for _, gold, predicted in pairs
        for expected, found in zip(gold, predicted, strict=True)
        if expected.name and counted(expected)
    ]
    return sum(verdicts) / len(verdicts) if verdicts else None


def end_to_end_counts(pairs: Iterable[Pair]) -> Counts:
    """Unweighted (target, frame, role, spans)."""
    return _count(pairs, lambda text, frames: {item: 1 for item, _ in _role_items(text, frames)})


def semeval_counts(pairs: Iterable[Pair], lexicon: Lexicon, *, with_frames: bool) -> Counts:
    """SemEval-2007 with its flags -l -n -e, and with -a too unless `with_frames`."""

    def points(text: str, frames: Sequence[Frame]) -> Items:
        standing = {(at, frame.name) for at, frame in _by_target(text, frames).items()}
        items: Items = dict.fromkeys(standing if with_frames else (), 1)
        # As in the official scorer, the roles of a frame that a later one has displaced count, but cannot match.
        for key, frame in {(join_adjacent(frame.target, text), frame.name): frame for frame in frames}.items():
            for item, _ in _role_items(text, [frame]):
                items[item if key in standing else object()] = 1 if lexicon.is_core(frame.name, item[2]) else 0.5
        return items

    return _count((pair for pair in pairs if points(pair.text, pair.gold)), points)


def judged_targets(pairs: Iterable[Pair]) -> Iterator[tuple[float, bool]]:
    for text, gold, predicted in pairs:
        right = _by_target(text, gold)
        yield from ((frame.score, at in right) for at, frame in _by_target(text, predicted).items())


def judged_frames(pairs: Iterable[Pair]) -> Iterator[tuple[float, bool]]:
    """The score of each predicted frame, and whether it is right."""
    for text, gold, predicted in pairs:
        names = {at: frame.name for at, frame in _by_target(text, gold).items()}
        yield from ((frame.score, names.get(at) == frame.name) for at, frame in _by_target(text, predicted).items())


def judged_roles(pairs: Iterable[Pair]) -> Iterator[tuple[float, bool]]:
    """The score of each predicted role, and whether it is right along with its target and frame."""
    for text, gold, predicted in pairs:
        right = dict(_role_items(text, gold))
        yield from ((score, item in right) for item, score in _role_items(text, predicted))


def _count(pairs: Iterable[Pair], items: Callable[[str, Sequence[Frame]], Items]) -> Counts:
    counts = Counts()
    for text, gold, predicted in pairs:
        if gold:
            counts.add(items(text, gold), items(text, predicted))
    return counts


def _by_target(text: str, frames: Sequence[Frame]) -> dict[Hashable, Frame]:
    """Where two annotations share a target, the last stands."""
    return {join_adjacent(frame.target, text): frame for frame in frames}


def _role_items(text: str, frames: Sequence[Frame]) -> Iterator[tuple[Any, float]]:
    for target, frame in _by_target(text, frames).items():
        for role in frame.roles or ():
            for spans in [(span,) for span in role.spans] if role.name == "Path" else [role.spans]:
                yield (target, frame.name, role.name, join_adjacent(spans, text)), role.score
