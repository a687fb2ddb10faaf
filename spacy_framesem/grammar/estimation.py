"""A grammar from a treebank, by relative frequencies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..errors import InputError
from ..trees.transforms import without_parent
from ..trees.tree import ROOT, Tree
from .lexicalized import events_of
from .rules import Grammar, Rule, Shape, Word, rules_of
from .unknown import classes_of

PARENT_MARKOV = 1
RARE = 5  # A word seen this often or less may have tags that it was not seen with.
_CLOSED_SHARE = 0.01  # A tag is closed if words seen once are less than this share of its words.
_BORROWED = 0.5  # The count that a word borrows from its class, and a marked tag from its fellows.
_LEAST_SHARE = 0.02

Counts = dict[str, dict[str, float]]  # By word, and then by tag.


def train_grammar(
    trees: Iterable[Tree],
    *,
    parent: bool = False,
    lexicalized: bool = False,
    markov: int | None = None,
    smooth: bool = True,
) -> Grammar:
    """
    parent: mark each phrase, and each tag of a closed class, with its parent's label.
    lexicalized: also count head words. This implies `parent`.
    markov: binarise the rules, recalling this many siblings. With `parent` it is 1 unless given.
    smooth: without it, the words' weights are plain relative frequencies too, and no unknown word has a tag.
    """
    trees = [tree for tree in trees if tree.words]
    if not trees:
        raise InputError("no tree to train on")
    shape = Shape(markov)
    if parent or lexicalized:
        shape = Shape(PARENT_MARKOV if markov is None else markov, True, _closed_tags(trees))
    shaped = [shape.apply(tree) for tree in trees]
    counts: dict[Rule, float] = dict(Counter(rule for tree in shaped for rule in rules_of(tree)))
    if smooth:
        for word, tags in _borrowed(shaped).items():
            for tag, count in tags.items():
                rule = Rule(tag, (Word(word),))
                counts[rule] = counts.get(rule, 0) + count
    grammar = Grammar(ROOT, counts, shape).normalized()
    return (
        replace(grammar, events=Counter(event for tree in trees for event in events_of(tree)))
        if lexicalized
        else grammar
    )


def _closed_tags(trees: Sequence[Tree]) -> frozenset[str]:
    words = Counter(word for tree in trees for word in tree.words)
    tags = Counter(tag for tree in trees for tag in tree.tags)
    singles = Counter(
        tag for tree in trees for word, tag in zip(tree.words, tree.tags, strict=True) if words[word] == 1
    )
    return frozenset(tag for tag, count in tags.items() if singles[tag] < _CLOSED_SHARE * count)


def _borrowed(trees: Sequence[Tree]) -> Counts:
    """The counts to add: the classes' from the rarest words, rare words' from their class, and marked tags'."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    classes: dict[str, list[str]] = {}
    for tree in trees:
        for at, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
            seen[word][tag] += 1
            if word not in classes:
                classes[word] = classes_of(word, first=at == 0)
    fewest = min(tags.total() for tags in seen.values())
    by_class: dict[str, Counter[str]] = defaultdict(Counter)
    fellows: dict[str, Counter[str]] = defaultdict(Counter)
    for word, tags in seen.items():
        for name in classes[word] if tags.total() == fewest else ():
            by_class[name].update(tags)
        for tag, count in tags.items():
            fellows[without_parent(tag)][tag] += count

    added: Counts = defaultdict(lambda: defaultdict(float))

    def lend(word: str, tags: Mapping[str, int], amount: float, least: float = _LEAST_SHARE) -> None:
        total = sum(tags.values())
        for tag, count in tags.items():
            if count >= least * total:
                added[word][tag] += amount * count / total

    for word, tags in seen.items():
        if tags.total() == fewest:
            lend(classes[word][0], tags, fewest)
        if tags.total() <= RARE:
            lend(word, by_class.get(classes[word][0], {}), _BORROWED)
        for tag in sorted({without_parent(tag) for tag in tags} - set(tags)):
            lend(word, fellows[tag], _BORROWED, 0)
    for narrow, wide, widest in sorted({tuple(names) for names in classes.values() if names[0] in by_class}):
        for borrower, lender in ((narrow, wide), (wide, wide), (widest, widest)):
            lend(borrower, by_class[lender], _BORROWED, 0)
    return added
