"""The embedded model's scores from text: as FrameNet spaces it, as people type it, in lower case, and by --min-score.

python benchmarks/typing_styles.py corpus/fulltext-test.jsonl
"""

import re
import sys
from pathlib import Path

import spacy_framesem
from spacy_framesem.corpora.records import read_records
from spacy_framesem.frames.frame import above
from spacy_framesem.scoring.frames import Pair, end_to_end_counts, frame_counts
from spacy_framesem.tokens.frames import read_frames

_NEEDLESS_SPACE = re.compile(
    r" (?=[.,;:!?%)\]]|''|n't\b|'(?:s|re|ve|ll|d|m)\b|- )|(?:(?<=[(\[$])|(?<=``)|(?<= -)) ", re.IGNORECASE
)
_MARKS = re.compile("``|''|'")


def typed(text):
    """What becomes of each character: normal spacing, joined contractions and curly quotes."""
    letters = list(text)
    for space in _NEEDLESS_SPACE.finditer(text):
        letters[space.start()] = ""
    for mark in _MARKS.finditer(text):
        letters[mark.start() : mark.end()] = {"``": ["“", ""], "''": ["”", ""], "'": ["’"]}[mark[0]]
    return letters


def pairs_of(nlp, records, style):
    styled = [style(record.text) for record in records]
    for record, letters, doc in zip(records, styled, nlp.pipe(map("".join, styled)), strict=True):
        yield Pair(doc.text, [moved(frame, letters) for frame in record.frames], read_frames(doc))


def moved(frame, letters):
    def spans(old):
        return tuple((len("".join(letters[:start])), len("".join(letters[:end]))) for start, end in old)

    roles = tuple(role._replace(spans=spans(role.spans)) for role in frame.roles or ())
    return frame._replace(target=spans(frame.target), roles=roles)


def main():
    nlp, records = spacy_framesem.load(), list(read_records(Path(sys.argv[1])))
    styles = {"FrameNet's spacing": list, "typed": typed, "typed, in lower case": lambda text: typed(text.lower())}
    found = {name: list(pairs_of(nlp, records, style)) for name, style in styles.items()}
    for name, pairs in found.items():
        print(f"{name}: end-to-end F1 {100 * end_to_end_counts(pairs).f1:.2f}")
    print("--min-score, then precision and recall of frames, and of roles")
    for score in (0, 0.3, 0.5, 0.7, 0.9):
        pairs = [pair._replace(predicted=above(pair.predicted, score)) for pair in found["FrameNet's spacing"]]
        both = frame_counts(pairs), end_to_end_counts(pairs)
        print(f"{score:3}", *(f"{100 * counts.precision:6.1f}{100 * counts.recall:6.1f}" for counts in both))


if __name__ == "__main__":
    main()
