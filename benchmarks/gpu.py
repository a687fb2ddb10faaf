"""The parser's speed on a GPU, and how far its results agree with the CPU's.

python benchmarks/gpu.py ARTICLES.csv
"""

import sys

import spacy
from scaling import labelled
from speed import latency, rate, read_articles

import spacy_framesem

COMPARED = 100


def main():
    texts = read_articles(sys.argv[1])
    on_cpu = list(map(labelled, spacy_framesem.load().pipe(texts[:COMPARED])))
    spacy.require_gpu()
    nlp = spacy_framesem.load()
    print({name: next(pipe.module.parameters()).device.type for name, pipe in nlp.pipeline})
    same = sum(len(one & labelled(doc)) for one, doc in zip(on_cpu, nlp.pipe(texts[:COMPARED]), strict=True))
    print(f"{same:,} of the CPU's {sum(map(len, on_cpu)):,} frames come back with the same target, name and roles")
    print(f"{rate(nlp, texts):,.0f} words a second, {latency(nlp, texts):.1f} ms for one sentence")


if __name__ == "__main__":
    main()
