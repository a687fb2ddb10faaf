"""Each way to call the parser, beside `load()` and `nlp.pipe`. Run it on an idle machine.

python benchmarks/interfaces.py ARTICLES.csv
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import spacy
from speed import WARM_UP, rate, read_articles, word_count

import spacy_framesem

FRAMESEM = [sys.executable, "-m", "spacy_framesem"]
STARTS = 9
TURN = 250


def seconds(*command):
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def bare():
    nlp = spacy.blank("en")
    for name in ("framenet_targets", "frame_classifier", "frame_roles"):
        nlp.add_pipe(name)
    return nlp


def starts():
    """The two commands take turns, so that a change in the machine's speed falls on both."""
    commands = [*FRAMESEM, "parse", "--text", WARM_UP], [sys.executable, "-c", "import spacy_transformers"]
    runs = [[seconds(*command) for command in commands] for _ in range(STARTS)]
    return map(statistics.median, zip(*runs, strict=True))


def times(pipelines, texts):
    """Each pipeline's seconds. They too take turns."""
    spent = Counter()
    for first in range(0, len(texts), TURN):
        some = texts[first : first + TURN]
        spent.update({name: word_count(some) / rate(nlp, some) for name, nlp in pipelines.items()})
    return spent


def main():
    texts = read_articles(sys.argv[1])
    start, imports = starts()
    print(f"parse --text: {start:.2f} s, import spacy_transformers: {imports:.2f} s, ratio {start / imports:.2f}")
    print(f"--help: {seconds(*FRAMESEM, '--help'):.2f} s")
    nlp = spacy_framesem.load()
    with tempfile.TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        others = {"three bare components": bare(), "a pipeline saved as training saves it": spacy.load(folder)}
        spent = times({"own": nlp, **others}, texts)
        whole = seconds(*FRAMESEM, "parse", sys.argv[1], "-o", Path(folder, "frames.jsonl"))
    own = spent.pop("own")
    print(f"nlp.pipe: {word_count(texts) / own:,.0f} words a second. Over that:")
    for name, other in spent.items():
        print(f"{name}: {own / other:.2f}")
    print(f"framesem parse: {own / (whole - start):.2f} once started, {own / whole:.2f} with its start")


if __name__ == "__main__":
    main()
