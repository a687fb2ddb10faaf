"""Words a second beside en_core_web_sm, from raw text until every role has been read. Run it on an idle machine.

python benchmarks/speed.py ARTICLES.csv
"""

import csv
import resource
import statistics
import sys
import time

import spacy

import spacy_framesem

SENTENCE = "The company said it had agreed to sell its paper mill to a group of investors for cash last week."
BARE_ARTICLES = 100


def read_roles(doc):
    return [(role.name, role.text) for frame in doc._.frames for role in frame.roles]


def rate(nlp, texts):
    read_roles(nlp(SENTENCE))
    began = time.perf_counter()
    for doc in nlp.pipe(texts):
        read_roles(doc)
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - began)


def latency(nlp):
    times = []
    for number in range(40):
        began = time.perf_counter()
        read_roles(nlp(SENTENCE.replace("cash", str(number))))
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def main():
    with open(sys.argv[1], encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    print(f"{len(texts):,} texts, {sum(len(text.split()) for text in texts):,} words between spaces")
    ours = spacy_framesem.load()
    print(f"ours: {(fast := rate(ours, texts)):,.0f} words/s, one sentence {latency(ours):.1f} ms")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")
    small = spacy.load("en_core_web_sm")
    print(f"en_core_web_sm: {(theirs := rate(small, texts)):,.0f} words/s, one sentence {latency(small):.1f} ms")
    print(f"ours over en_core_web_sm: {fast / theirs:.2f}")
    bare = spacy.blank("en")
    for name in ("framenet_targets", "frame_classifier", "frame_roles"):
        bare.add_pipe(name)
    print(f"bare components over load(): {rate(bare, texts[:BARE_ARTICLES]) / rate(ours, texts[:BARE_ARTICLES]):.2f}")


if __name__ == "__main__":
    main()
