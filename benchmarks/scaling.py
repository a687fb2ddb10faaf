"""Time by stage, and how time, memory and results change with the shape of the input. Run it on an idle machine.

python benchmarks/scaling.py ARTICLES.csv
"""

import csv
import resource
import sys
import time
from collections import Counter

from spacy.util import minibatch
from speed import SENTENCE, rate, read_roles

import spacy_framesem

STAGE_ARTICLES = 150
ALONE_ARTICLES = 60


def stages(nlp, texts):
    seconds = Counter()

    def timed(name, job, docs):
        began = time.perf_counter()
        result = job(docs)
        seconds[name] += time.perf_counter() - began
        return result

    for some in minibatch(texts, 75):
        docs = timed("tokenizer", lambda texts: list(map(nlp.make_doc, texts)), some)
        for name, pipe in nlp.pipeline:
            timed(name, pipe.annotate, docs)
            if hasattr(pipe, "output"):  # An encoder runs when it is first asked.
                timed(name, pipe.output, docs)
        timed("reading the roles", lambda docs: list(map(read_roles, docs)), docs)
    words = sum(len(text.split()) for text in texts)
    for name, spent in seconds.items():
        print(f"{name:20}{1e6 * spent / words:6.0f} microseconds a word")


def frames_of(doc):
    return {(f.name, f.target.offsets, *((role.name, role.record.spans) for role in f.roles)) for f in doc._.frames}


def main():
    with open(sys.argv[1], encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    nlp = spacy_framesem.load()
    read_roles(nlp(SENTENCE))
    stages(nlp, texts[:STAGE_ARTICLES])

    together = list(map(frames_of, nlp.pipe(texts[:ALONE_ARTICLES])))
    changed = sum(len(frames - frames_of(nlp(text))) for frames, text in zip(together, texts, strict=False))
    print(f"{changed} of {sum(map(len, together))} frames change when each text is parsed alone")

    clauses = f"{SENTENCE[:-1].lower()} and ".split() * 100
    short, long = ([" ".join(clauses[:size])] * (4000 // size) for size in (200, 2000))
    print(f"time a word in a sentence of 2,000 words, over 200: {rate(nlp, short) / rate(nlp, long):.2f}")
    page = " ".join(" ".join(texts).split()[:10_000]) + "\n\n"
    print(f"time a word in a text of 100,000 words, over 10,000: {rate(nlp, [page]) / rate(nlp, [page * 10]):.2f}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    main()
