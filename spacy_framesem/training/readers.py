"""Corpus readers and a batcher for training configs."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch, registry

from ..corpora.annotated import read_annotated
from ..corpora.records import read_lines, read_records, record_from_line
from ..errors import InputError
from ..tokens.records import example_of_record
from ..trees.labels import inventory

Corpus = Callable[[Language], Iterable[Example]]

_COST = "framesem_cost"


@registry.readers("spacy-framesem.Corpus.v1")
def corpus(paths: list[str] | dict[str, str]) -> Corpus:
    """Every record of the JSON Lines or CoNLL files, once.

    The paths may be the values of a section, since a config's list cannot hold a bare variable.
    """
    paths = list(paths.values()) if isinstance(paths, dict) else paths
    return lambda nlp: (example_of_record(nlp, record) for path in paths for record in read_annotated(Path(path)))


@registry.readers("spacy-framesem.Mixture.v1")
def mixture(
    paths: list[str], first_shares: list[float], last_shares: list[float], records: int, seed: int = 0
) -> Corpus:
    """An endless draw from several files, whose shares drift from the first to the last over `records` draws."""

    def examples(nlp: Language) -> Iterator[Example]:
        encoder = next((pipe for _, pipe in nlp.components if hasattr(pipe, "cost")), None)
        for line, place in _drawn(paths, first_shares, last_shares, records, random.Random(seed)):
            example = example_of_record(nlp, record_from_line(line, place))
            if encoder:
                example.predicted.user_data[_COST] = encoder.cost(example.predicted)
            yield example

    return examples


def _drawn(
    paths: list[str], first_shares: list[float], last_shares: list[float], records: int, generator: random.Random
) -> Iterator[tuple[bytes, str]]:
    sources = [_reshuffled(Path(path), generator) for path in paths]
    for drawn in count():
        progress = min(1, drawn / records)
        shares = [first + progress * (last - first) for first, last in zip(first_shares, last_shares, strict=True)]
        # spaCy initializes from the first examples alone, so each file is among them.
        yield next(sources[drawn] if drawn < len(sources) else generator.choices(sources, shares)[0])


def _reshuffled(path: Path, generator: random.Random) -> Iterator[tuple[bytes, str]]:
    lines = list(read_lines(path))
    if not lines:
        raise InputError(f"{path}: no record to train on")
    while True:
        generator.shuffle(lines)
        yield from lines


@registry.batchers("spacy-framesem.batch_by_length.v1")
def batch_by_length(
    size: int, buffer: int = 2000, seed: int = 0
) -> Callable[[Iterable[Example]], Iterator[Sequence[Example]]]:
    """Batches of like length and about `size` word pieces, in random order within each `buffer` examples."""
    generator = random.Random(seed)

    def cost(example: Example) -> int:
        return example.predicted.user_data.get(_COST, len(example.predicted)) + 2

    def batches(examples: Iterable[Example]) -> Iterator[Sequence[Example]]:
        for some in minibatch(examples, buffer):
            made: list[list[Example]] = [[]]
            for example in sorted(some, key=cost, reverse=True):
                if made[-1] and cost(made[-1][0]) * (len(made[-1]) + 1) > size:
                    made.append([])
                made[-1].append(example)
            generator.shuffle(made)
            yield from made

    return batches


@registry.readers("spacy-framesem.tree_labels.v1")
def tree_labels(path: str) -> dict[str, list[str]]:
    """The labels of all the trees in a file. spaCy shows a component only the first examples of an endless corpus."""
    return inventory(tree for record in read_records(Path(path)) for tree in (*record.trees, *record.predicted_trees))
