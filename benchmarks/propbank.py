"""Write NLTK's PropBank sample in CoNLL-2005's columns. The last 20 files are test, and the 10 before them dev.

python benchmarks/propbank.py NLTK_DATA/corpora OUT_FOLDER
"""

import re
import sys
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from spacy_framesem.corpora.annotated import write_columns
from spacy_framesem.corpora.columns import word_places
from spacy_framesem.corpora.records import Record
from spacy_framesem.corpora.treebank import clean, load_trees
from spacy_framesem.frames.frame import Frame, Role, join_adjacent, merge_pieces
from spacy_framesem.frames.lexicon import PREDICATE
from spacy_framesem.trees.outline import Outline


def label_of(written):
    """ARGM-TMP is AM-TMP, and ARG2-to is A2."""
    return re.match(r"AM-\w+|A\w", written.replace("ARG", "A"))[0]


def sentence(tree, propositions):
    """tree: with its traces, which PropBank's pointers count. propositions: each line's cells from the roleset on."""
    bare, outline = clean(tree), Outline(tree)
    text, places = " ".join(bare.words), word_places(bare.words)
    word_at = [0, *accumulate(tag != "-NONE-" for tag in tree.tags)]

    def pieces(pointers):
        """The spans that have a word: those of relative pronouns, and the others."""
        found = {True: [], False: []}
        for pointer in re.split("[*,]", pointers):
            leaf, height = map(int, pointer.split(":"))
            node = outline.path(0, len(tree.words), leaf)[height]
            if word_at[node.start] < word_at[node.end]:
                span = places[word_at[node.start]][0], places[word_at[node.end] - 1][1]
                found["*" in pointers and node.label.startswith("WH")].append(span)
        return join_adjacent(found[True], text), join_adjacent(found[False], text)

    frames = []
    for roleset, _, *arguments in propositions:
        target, roles = (), []
        for pointers, _, written in (argument.partition("-") for argument in arguments):
            relative, spans = pieces(pointers)
            if written == "rel":
                target = spans
            else:
                label = label_of(written)
                roles += [Role(f"C-{label}" if at else label, (span,)) for at, span in enumerate(spans)]
                roles += [Role(f"R-{label}" if spans else label, (span,)) for span in relative]
        frames.append(Frame(target, PREDICATE, roleset, merge_pieces(roles)))
    return Record(text, tuple(frames), complete=True, trees=(bare,))


def main():
    corpora, output = map(Path, sys.argv[1:])
    propositions = defaultdict(list)
    for path, number, _, _, *rest in map(str.split, (corpora / "propbank/prop.txt").read_text("utf-8").splitlines()):
        propositions[Path(path).name, int(number)].append(rest)
    files = sorted((corpora / "treebank/combined").glob("*.mrg"))
    for name, some in {"train": files[:-30], "dev": files[-30:-20], "test": files[-20:]}.items():
        numbered = ((file.name, *pair) for file in some for pair in enumerate(load_trees(file, raw=True)))
        records = [sentence(tree, propositions[file, number]) for file, number, tree in numbered]
        write_columns(output / f"{name}.conll", records, losses := Counter())
        print(
            f"{name}: {len(records)} sentences, {sum(len(r.frames) for r in records)} propositions; left out: {losses}"
        )


if __name__ == "__main__":
    main()
