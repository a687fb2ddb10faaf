"""`frame.negated` and `frame.modal` against ARGM-NEG and ARGM-MOD in NLTK's PropBank sample, with the verbs given.

python benchmarks/polarity.py NLTK_DATA/corpora [--dev] [--gold-trees] [--errors]
"""

import argparse
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

import spacy

import spacy_framesem
from spacy_framesem.corpora.treebank import clean, load_trees
from spacy_framesem.scoring.counts import Counts
from spacy_framesem.tokens.records import doc_of_sentences, write_trees

LABELS = {"ARGM-NEG": "negated", "ARGM-MOD": "modal"}


def propositions(corpora, files):
    """Each sentence's tree, with the labels of each of its verbs."""
    by_file = defaultdict(lambda: defaultdict(dict))
    for line in (corpora / "propbank/prop.txt").read_text("utf-8").splitlines():
        path, sentence, leaf, *rest = line.split()
        by_file[Path(path).name][int(sentence)][int(leaf)] = {label for label in LABELS if label in " ".join(rest)}
    for name in (f"wsj_{number:04}.mrg" for number in files):
        trees = load_trees(corpora / "treebank/combined" / name, raw=True)
        for sentence, verbs in by_file[name].items():
            words = list(accumulate(tag != "-NONE-" for tag in trees[sentence].tags))
            yield clean(trees[sentence]), {words[leaf] - 1: labels for leaf, labels in sorted(verbs.items())}


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("corpora", type=Path)
    options.add_argument("--dev", action="store_true", help="files 1 to 99, for making choices; otherwise 100 to 199")
    options.add_argument("--gold-trees", action="store_true", help="run no model")
    options.add_argument("--errors", action="store_true")
    arguments = options.parse_args()
    nlp = spacy.blank("en") if arguments.gold_trees else spacy_framesem.load()
    gold = list(propositions(arguments.corpora, range(1, 100) if arguments.dev else range(100, 200)))
    docs = [doc_of_sentences(nlp.vocab, [tree.words]) for tree, _ in gold]
    for doc, (tree, verbs) in zip(docs, gold, strict=True):
        doc._.frames = [doc[verb : verb + 1] for verb in verbs]
        write_trees(doc, [tree] if arguments.gold_trees else [], doc.text)
    counts = {label: Counts() for label in LABELS}
    for doc, (_, verbs) in zip(nlp.pipe(docs), gold, strict=True):
        for frame, (verb, labels) in zip(doc._.frames, verbs.items(), strict=True):
            for label, attribute in LABELS.items():
                expected, found = label in labels, bool(getattr(frame, attribute))
                counts[label].add({verb: expected}, {verb: found})
                if arguments.errors and expected != found:
                    print(
                        label,
                        "missed:" if expected else "extra:",
                        doc[max(0, verb - 7) : verb],
                        f"[{doc[verb]}]",
                        doc[verb + 1 : verb + 4],
                    )
    for label, count in counts.items():
        print(
            f"{label}: {count.gold:.0f} in the gold, precision {100 * count.precision:.1f}, recall {100 * count.recall:.1f}, F1 {100 * count.f1:.1f}"
        )


if __name__ == "__main__":
    main()
