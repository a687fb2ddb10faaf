"""Fine-tune on five invented frames, then score new sentences, and what is left of FrameNet.

python benchmarks/finetuning.py corpus/fulltext-dev.jsonl
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from spacy_framesem.batch.parser import load_pipeline
from spacy_framesem.corpora.records import Record, read_records, write_records
from spacy_framesem.frames.frame import Frame, Role
from spacy_framesem.tokens.records import example_of_record

FOLDER = Path(__file__).with_name("new_frames")
TRAINING = 20
_PIECE = re.compile(r"\[(?P<role>\w+) (?P<filler>.*?)\]|\{(?P<target>.*?)\}|[^[{]+")


def record(name, line):
    text, target, roles = "", None, []
    for piece in _PIECE.finditer(line):
        start, text = len(text), text + (piece["filler"] or piece["target"] or piece[0])
        if piece["target"]:
            target = ((start, len(text)),)
        elif piece["role"]:
            roles.append(Role(piece["role"], ((start, len(text)),)))
    return Record(text, (Frame(target, name, roles=tuple(roles)),))


def show(title, nlp, records, keys):
    scores = nlp.evaluate([example_of_record(nlp, one) for one in records])
    print(title, *(f"{key} {100 * scores[key]:.2f}" for key in keys), sep="  ")


def main():
    sections = [part.strip().split("\n") for part in (FOLDER / "sentences.txt").read_text("utf-8").split("\n= ")[1:]]
    by_frame = [[record(name, line) for line in lines] for name, *lines in sections]
    with tempfile.TemporaryDirectory() as folder:
        data, model = Path(folder, "data.jsonl"), Path(folder, "model")
        write_records(data, (one for records in by_frame for one in records[:TRAINING]))
        began = time.perf_counter()
        command = ["finetune", data, "-o", model, "--frames", FOLDER / "frames.yml"]
        subprocess.run([sys.executable, "-m", "spacy_framesem", *command], check=True)
        print(f"framesem finetune took {time.perf_counter() - began:.0f} s")
        tuned = load_pipeline(str(model))
    new = [one for records in by_frame for one in records[TRAINING:]]
    show("New sentences:", tuned, new, ["frames_from_text_r", "frames_acc_without_unit", "roles_f"])
    dev = list(read_records(Path(sys.argv[1])))
    for title, nlp in (("FrameNet before:", load_pipeline(None)), ("FrameNet after: ", tuned)):
        show(title, nlp, dev, ["targets_f", "frames_acc", "roles_f", "end_to_end_f"])


if __name__ == "__main__":
    main()
