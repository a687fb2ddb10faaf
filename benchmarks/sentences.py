"""Sentence boundaries beside en_core_web_sm's, on a treebank's sentences typed as people would and joined in fives.

python benchmarks/sentences.py corpus/trees-dev.jsonl
"""

import re
import sys
from itertools import accumulate
from pathlib import Path

import spacy
from spacy.util import minibatch

from spacy_framesem.corpora.records import read_records
from spacy_framesem.scoring.counts import Counts
from spacy_framesem.tokens.sentences import add_sentences

_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}]+|n['’]t|['’](?:s|re|ve|ll|d|m)?", re.IGNORECASE)


def retyped(tree):
    """MASC's tags do not tell opening quotation marks from closing ones, so their places in the sentence do."""
    marks = [at for at, word in enumerate(tree.words) if word == '"']
    closes_first = len(marks) % 2 and marks[0] and tree.words[marks[0] - 1] in ".,?!" and marks[0] > len(tree.words) / 2
    openers = set(marks[1::2] if closes_first else marks[::2]) - {len(tree.words) - 1}
    text, clings = "", True
    for at, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        opens = at in openers or word in ("``", "“", "‘", "(", "[", "{", "$")
        left = not opens and (word in ('"', "''", "”") or tag == "HYPH" or _CLINGS_LEFT.fullmatch(word))
        text += ("" if clings or left else " ") + {"``": '"', "''": '"'}.get(word, word)
        clings = opens or tag == "HYPH"
    return text


def main():
    sentences = [retyped(record.trees[0]) for record in read_records(Path(sys.argv[1]))]
    paragraphs = list(minibatch(sentences, 5))
    texts = [" ".join(paragraph) for paragraph in paragraphs]
    ours = list(spacy.blank("en").pipe(texts))
    for doc in ours:
        add_sentences(doc)
    for name, docs in (("ours", ours), ("en_core_web_sm", spacy.load("en_core_web_sm").pipe(texts))):
        counts = Counts()
        for paragraph, doc in zip(paragraphs, docs, strict=True):
            gold = accumulate(len(sentence) + 1 for sentence in paragraph[:-1])
            counts.add(dict.fromkeys(gold, 1), {span.start_char: 1 for span in doc.sents if span.start})
        print(
            f"{name}: precision {100 * counts.precision:.1f}, recall {100 * counts.recall:.1f}, F1 {100 * counts.f1:.1f}"
        )


if __name__ == "__main__":
    main()
