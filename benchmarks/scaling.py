"""How time and memory grow with the input, and whether results depend on the batch.

python benchmarks/scaling.py ARTICLES.csv [time|batches|many|long]

ARTICLES.csv needs a million characters. `many` and `long` report the peak memory of the whole process.
"""

import re
import resource
import sys
from itertools import cycle, islice

from speed import rate, read_articles, read_roles, sentences_of

import spacy_framesem

DOCUMENTS = 100_000
DOCUMENT_WORDS = 10


def cut(words, size, total):
    return [" ".join(words[start : start + size]) for start in range(0, total, size)]


def time_a_word(nlp, texts):
    """The same words are parsed in pieces of both sizes."""
    words = " ".join(texts).split()
    unbroken = [word for word in (re.sub("[^A-Za-z,]", "", word) for word in words) if word]
    rate(nlp, texts[:50])
    for kind, source, small, large, total in (
        ("document", words, 10_000, 100_000, 100_000),
        ("sentence", unbroken, 200, 2_000, 10_000),
    ):
        ratio = rate(nlp, cut(source, small, total)) / rate(nlp, cut(source, large, total))
        print(f"Time a word in a {kind} of {large:,} words, over that in {small:,}: {ratio:.2f}")


def labelled(doc):
    return {
        (frame.target.text, frame.target.spans[0].start, frame.name, *((role.name, role.text) for role in frame.roles))
        for frame in doc._.frames
    }


def batches(nlp, texts):
    sentences = sentences_of(texts)[:1000]
    alone = [labelled(nlp(sentence)) for sentence in sentences]
    for size in (16, 1000):
        together = map(labelled, nlp.pipe(sentences, batch_size=size))
        changed = [len(one - other) or len(other - one) for one, other in zip(alone, together, strict=True)]
        print(
            f"In batches of {size}, {sum(changed)} of {sum(map(len, alone)):,} frames change, "
            f"in {sum(map(bool, changed))} of {len(sentences):,} sentences"
        )


def peak():
    return f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB"


def many(nlp, texts):
    words = cycle(" ".join(sentences_of(texts)).replace(".", "").split())
    sentences = (" ".join(islice(words, DOCUMENT_WORDS)) + "." for _ in range(DOCUMENTS))
    for count, doc in enumerate(nlp.pipe(sentences), 1):
        read_roles(doc)
        if count % (DOCUMENTS // 5) == 0:
            print(f"After {count:,} documents: {peak()}", flush=True)


def long(nlp, texts):
    doc = nlp("\n\n".join(texts)[:1_000_000])
    read_roles(doc)
    print(f"One document of {len(doc.text):,} characters: {peak()}")


if __name__ == "__main__":
    measure = {"time": time_a_word, "batches": batches, "many": many, "long": long}[sys.argv[2]]
    measure(spacy_framesem.load(), read_articles(sys.argv[1]))
