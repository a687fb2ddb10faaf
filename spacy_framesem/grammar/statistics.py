"""What a treebank's rules look like."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ..trees.tree import ROOT, Tree
from .rules import Rule, rules_of

_BAR_WIDTH = 50


def rule_counts(trees: Iterable[Tree]) -> tuple[Counter[Rule], Counter[Rule]]:
    """The phrase rules, without those of the implied root, and the lexical ones."""
    counts = Counter(rule for tree in trees for rule in rules_of(tree) if rule.parent != ROOT)
    lexical = Counter({rule: count for rule, count in counts.items() if rule.is_lexical})
    return counts - lexical, lexical


def summary(trees: list[Tree], other: list[Tree] | None, *, top: int) -> str:
    phrasal, lexical = rule_counts(trees)
    lines = [f"{len(trees):,} trees, {lexical.total():,} words"]
    covered = rule_counts(other) if other else (None, None)
    for name, counts, others in zip(("Phrase rules", "Lexical rules"), (phrasal, lexical), covered, strict=True):
        once = sum(count == 1 for count in counts.values())
        lines.append(
            f"{name}: {len(counts):,} distinct, {counts.total():,} uses, {once / max(1, len(counts)):.1%} seen once"
        )
        if others:
            shared = [count for rule, count in others.items() if rule in counts]
            lines.append(
                f"  They cover {len(shared):,} of the other treebank's {len(others):,} ({len(shared) / len(others):.1%}),"
                f" and {sum(shared) / others.total():.1%} of its uses"
            )
    lines += ["", "Commonest phrase rules", *(f"{count:8} {rule}" for rule, count in phrasal.most_common(top))]
    bands = Counter(count.bit_length() for count in phrasal.values())
    names = {
        band: f"{2 ** (band - 1)}-{2**band - 1}" if band > 1 else "1" for band in range(1, max(bands, default=0) + 1)
    }
    return "\n".join([*lines, "", "Phrase rules by how often they are seen", bars({names[b]: bands[b] for b in names})])


def bars(counts: Mapping[str, int]) -> str:
    most, width = max(counts.values(), default=1), max(map(len, counts), default=0)
    return "\n".join(
        f"{name:>{width}} {count:7} {'#' * -(-_BAR_WIDTH * count // most)}".rstrip() for name, count in counts.items()
    )
