"""Each way to call the parser, beside `load()` and `nlp.pipe`. Run it on an idle machine.

python benchmarks/interfaces.py ARTICLES.csv
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import spacy
from speed import WARM_UP, rate, read_articles, word_count

import spacy_framesem

FRAMESEM = [sys.executable, "-m", "spacy_framesem"]


def seconds(*command):
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def bare():
    nlp = spacy.blank("en")
    for name in ("framenet_targets", "frame_classifier", "frame_roles"):
        nlp.add_pipe(name)
    return nlp


def main():
    texts = read_articles(sys.argv[1])
    start, imports = (
        statistics.median(seconds(*command) for _ in range(3))
        for command in ([*FRAMESEM, "parse", "--text", WARM_UP], [sys.executable, "-c", "import spacy_transformers"])
    )
    print(f"parse --text: {start:.1f} s, import spacy_transformers: {imports:.1f} s, ratio {start / imports:.2f}")
    print(f"--help: {seconds(*FRAMESEM, '--help'):.2f} s")
    nlp = spacy_framesem.load()
    print(f"nlp.pipe: {(own := rate(nlp, texts)):,.0f} words a second. Over that:")
    print(f"three bare components: {rate(bare(), texts) / own:.2f}")
    with tempfile.TemporaryDirectory() as folder:
        nlp.to_disk(folder)
        print(f"a pipeline saved as training saves it: {rate(spacy.load(folder), texts) / own:.2f}")
        whole = seconds(*FRAMESEM, "parse", sys.argv[1], "-o", Path(folder, "frames.jsonl"))
    expected = word_count(texts) / own
    print(f"framesem parse: {expected / (whole - start):.2f} once started, {expected / whole:.2f} with its start")


if __name__ == "__main__":
    main()
