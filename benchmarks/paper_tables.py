"""The comparisons of Bastianelli, Vanzo and Lemon on FrameNet 1.5. `spacy project run paper` runs this.

python benchmarks/paper_tables.py CONFIG CORPUS OUTPUT GPU

After a stop it goes on from what OUTPUT holds.
"""

import subprocess
import sys
from pathlib import Path

import spacy
import srsly
from spacy.util import load_config

from spacy_framesem.corpora.records import read_records
from spacy_framesem.frames.frame import text_of
from spacy_framesem.scoring.frames import Pair, target_counts
from spacy_framesem.tokens.frames import read_frames
from spacy_framesem.tokens.records import example_of_record

HEADS = {"targets": "framenet_targets", "frames": "frame_classifier", "roles": "frame_roles"}
COLUMNS = {
    "targets": ["targets_p", "targets_r", "targets_f", "unseen_r"],
    "frames": ["frames_acc"],
    "roles": ["roles_p", "roles_r", "roles_f"],
}
# Encoder, GCN, joint.
SETUPS = [
    ("static", False, False),
    ("static", True, False),
    ("transformer", False, False),
    ("transformer", True, False),
    ("transformer", True, True),
]
# Static vectors bring no knowledge of context, so they train on more words.
STATIC_TRAINING = {
    "max_steps": 600,
    "eval_frequency": 300,
    "batcher": {"size": 1600},
    "optimizer": {"learn_rate": 0.003},
}


def varied(config, encoder, gcn, tasks):
    config = config.copy()
    components = config["components"]
    for task in HEADS.keys() - tasks:
        config["nlp"]["pipeline"].remove(HEADS[task])
        del components[HEADS[task]], config["initialize"]["components"][HEADS[task]]
    if encoder == "static":
        components["frame_encoder"]["model"] = {"@architectures": "spacy-framesem.StaticVectors.v1"}
        config["initialize"]["vectors"] = "en_core_web_md"
        config = config.merge({"training": STATIC_TRAINING})
    if not gcn:
        components["tree_encoder"]["model"]["gcn"] = None
    return config


def spelling(record, frame):
    return text_of(frame.target, record.text).lower()


def scores_of(nlp, train, test):
    examples = [example_of_record(nlp, record) for record in test]
    scores = nlp.evaluate(examples)
    seen = {spelling(record, frame) for record in train for frame in record.frames}
    docs = nlp.pipe(example_of_record(nlp, record).predicted for record in test)
    unseen = target_counts(
        Pair(record.text, [frame for frame in record.frames if spelling(record, frame) not in seen], read_frames(doc))
        for record, doc in zip(test, docs, strict=True)
    )
    return scores | {"unseen_r": unseen.recall, "unseen": unseen.gold}


def measured(config, output, gpu, encoder, gcn, tasks):
    folder = Path(output, "-".join([encoder, "gcn" if gcn else "plain", *tasks]))
    if not (folder / "scores.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        varied(config, encoder, gcn, tasks).to_disk(path := folder / "config.cfg", interpolate=False)
        subprocess.run(
            [sys.executable, "-m", "spacy_framesem", "train", path, "-o", folder, "--gpu-id", gpu], check=True
        )
        parsed = Path(config["paths"]["corpus"], "parsed")
        train, test = (list(read_records(parsed / f"fulltext-{part}.jsonl")) for part in ("train", "test"))
        srsly.write_json(folder / "scores.json", scores_of(spacy.load(folder / "model-best"), train, test))
    return srsly.read_json(folder / "scores.json")


def main():
    config_path, corpus, output, gpu = sys.argv[1:]
    config = load_config(config_path, overrides={"paths.corpus": corpus})
    names = ["encoder", "GCN", "joint", *(key for keys in COLUMNS.values() for key in keys)]
    rows = [names, ["---"] * len(names)]
    for encoder, gcn, joint in SETUPS:
        rows.append([encoder, "yes" if gcn else "no", "yes" if joint else "no"])
        for tasks in [list(HEADS)] if joint else [[task] for task in HEADS]:
            scores = measured(config, output, gpu, encoder, gcn, tasks)
            rows[-1] += [f"{100 * scores[key]:.1f}" for task in tasks for key in COLUMNS[task]]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    table += (
        f"\nunseen_r is the recall of the {scores['unseen']:.0f} test targets that are spelt like none in training.\n"
    )
    Path(output, "tables.md").write_text(table, encoding="utf-8")
    print(table)


if __name__ == "__main__":
    main()
