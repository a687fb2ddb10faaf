"""Our speed beside en_core_web_sm's, from raw text until every role has been read. Run it on an idle machine.

python benchmarks/speed.py ARTICLES.csv
"""

import csv
import re
import statistics
import sys
import time
from collections import Counter
from unittest.mock import patch

import spacy

import spacy_framesem
from spacy_framesem.pipeline.bridge import TorchShim, shim_of

SENTENCE_WORDS = 20
STAGE_TEXTS = 300
WARM_UP = "The company said it had agreed to sell its paper mill to a group of investors for cash last week."


def read_articles(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def word_count(texts):
    return sum(len(text.split()) for text in texts)


def sentences_of(texts):
    found = (sentence.split() for text in texts for sentence in re.split(r"(?<=[a-z]\.)\s+(?=[A-Z])", text))
    return [" ".join(words) for words in found]


def read_roles(doc):
    return [(role.name, role.text) for frame in doc._.frames for role in frame.roles]


def rate(nlp, texts):
    read_roles(nlp(WARM_UP))
    began = time.perf_counter()
    for doc in nlp.pipe(texts):
        read_roles(doc)
    return word_count(texts) / (time.perf_counter() - began)


def latency(nlp, texts):
    """The median, in milliseconds, over the texts' sentences of 20 words. Each is parsed once."""
    times = []
    for sentence in sentences_of(texts):
        if len(sentence.split()) == SENTENCE_WORDS:
            began = time.perf_counter()
            read_roles(nlp(sentence))
            times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def stages(nlp, texts):
    """Microseconds a word in each component's network, and in all the rest."""
    names = {shim_of(pipe.model): name for name, pipe in nlp.pipeline}
    seconds, predict = Counter(), TorchShim.predict

    def timed(shim, inputs):
        began = time.perf_counter()
        outputs = predict(shim, inputs)
        seconds[names[shim]] += time.perf_counter() - began
        return outputs

    with patch.object(TorchShim, "predict", timed):
        whole = 1e6 / rate(nlp, texts)
    costs = {name: 1e6 * spent / word_count(texts) for name, spent in seconds.items()}
    return costs | {"the rest": whole - sum(costs.values()), "all": whole}


def main():
    texts = read_articles(sys.argv[1])
    print(f"{len(texts):,} texts, {word_count(texts):,} words between spaces")
    pipelines = {"ours": spacy_framesem.load(), "en_core_web_sm": spacy.load("en_core_web_sm")}
    rates = {name: rate(nlp, texts) for name, nlp in pipelines.items()}
    times = {name: latency(nlp, texts) for name, nlp in pipelines.items()}
    for title, figures in (("Words a second", rates), ("Milliseconds for one sentence", times)):
        ours, theirs = figures.values()
        print(f"{title}: ours {ours:,.1f}, en_core_web_sm {theirs:,.1f}, ratio {ours / theirs:.2f}")
    for name, cost in stages(pipelines["ours"], texts[:STAGE_TEXTS]).items():
        print(f"{name}: {cost:.0f} microseconds a word")


if __name__ == "__main__":
    main()
