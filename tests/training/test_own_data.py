import json
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_framesem
from spacy_framesem import FrameMatcher
from spacy_framesem.corpora.records import Record, record_to_json, write_records
from spacy_framesem.errors import InputError
from spacy_framesem.frames.extension import merged
from spacy_framesem.frames.frame import Frame, Role
from spacy_framesem.frames.lexicon import Lexicon
from spacy_framesem.training import finetune, run
from spacy_framesem.trees.brackets import read_trees

from ..conftest import ROOT
from ..corpora.test_columns import COLUMNS
from ..examples import GIVING, RECORDS, outline, spans

FRAMES = "Data_breach:\n  roles: [Intruder, System]\n  words: [hack.v]\n"


def annotated(text, target, name, **roles):
    found = tuple(Role(role, spans(text, words), core=True) for role, words in roles.items())
    return Record(text, (Frame(spans(text, target), name, roles=found),))


def breach(who, what):
    return annotated(f"{who} hacked {what} .", "hacked", "Data_breach", Intruder=who, System=what)


def test_a_larger_lexicon_changes_no_old_result(nlp):
    grown = spacy_framesem.load()
    roles = {"Abandonment": {"Zeal": "Core"}, "Zapping": {"Zapper": "Core"}}
    added = Lexicon(roles, {"abandon.v": ["Zapping"], "zorch.x": ["Zapping"]}, {"zorch.x": ["zorch"]})
    for _, head in grown.pipeline[-3:]:
        head.extend(merged(head.lexicon, added))
    for record in RECORDS:
        old, new = nlp(record.text), grown(record.text)
        assert outline(new) == outline(old)
        old_scores, new_scores = ([role.score for frame in doc._.frames for role in frame.roles] for doc in (old, new))
        assert new_scores == pytest.approx(old_scores, abs=0.01)


def test_finetuning_adds_a_frame_and_keeps_the_old_ones(framesem, tmp_path, monkeypatch):
    monkeypatch.setattr(finetune, "REHEARSED", 20)
    (tmp_path / "frames.yml").write_text(FRAMES, encoding="utf-8")
    pairs = [(who, what) for who in ("Spies", "A student", "The gang") for what in ("the bank", "my phone", "a server")]
    corrected = framesem("parse", "--text", "The chef gave the food to the customer.").out
    write_records(tmp_path / "data.jsonl", [breach(*pair) for pair in pairs])
    with (tmp_path / "data.jsonl").open("a", encoding="utf-8") as file:
        file.write(corrected)
    outcome = framesem("finetune", "data.jsonl", "-o", "model", "--frames", "frames.yml", "--steps", 25)
    assert "New frames: Data_breach\nTrained on 8 records" in outcome.out, outcome.err
    assert "Spies" not in (tmp_path / "model/vocab/strings.json").read_text("utf-8")
    tuned = spacy.load(tmp_path / "model")
    frames = {frame.name: frame for frame in tuned("Thieves hacked the network. She sold the car.")._.frames}
    assert (frames["Data_breach"].get("Intruder").text, frames["Commerce_sell"].get("Seller").text) == (
        "Thieves",
        "She",
    )


def test_every_bad_record_is_listed_before_training(framesem, tmp_path):
    good = record_to_json(GIVING)
    frame = good["frames"][0]
    lines = [
        good,
        {**good, "frames": [{**frame, "target": {"spans": [[9, 99]]}}]},
        {**good, "frames": [{**frame, "target": {"spans": [[9, 12]]}}]},
        {**good, "frames": [{**frame, "roles": [{"name": "Donnor", "spans": [[0, 8]]}]}]},
        {**good, "frames": [{**frame, "name": "Givng"}]},
        {"text": "No frames."},
    ]
    (tmp_path / "data.jsonl").write_text("\n".join([*map(json.dumps, lines), "{"]), encoding="utf-8")
    write_records(tmp_path / "dev.jsonl", [GIVING])
    outcome = framesem("finetune", "data.jsonl", "--dev", "dev.jsonl", "-o", "model")
    causes = ["outside the text", "inside a token", "nearest: Donor", "nearest: Giving", 'no "frames"', "not JSON"]
    expected = [
        *((f"data.jsonl: line {at}:", cause) for at, cause in enumerate(causes, 2)),
        ("dev.jsonl: line 1:", "same"),
    ]
    for line, (place, cause) in zip(outcome.err.splitlines(), [*expected, ("framesem:", "7 of")], strict=True):
        assert line.startswith(place) and cause in line
    assert outcome.code == 1 and not (tmp_path / "model").exists()


def german(who, what, **more):
    text = f"{who} schenkt {what} ."
    noun_phrases = ["(NG (ART {}) (SUB {}))".format(*words.split()) for words in (who, what)]
    (tree,) = read_trees("(SATZ {} (VFIN schenkt) {} (PUNKT .))".format(*noun_phrases))
    return replace(annotated(text, "schenkt", "Übergabe", Überbringer=who, Gegenstück=what), **more), tree


@pytest.fixture
def german_run(tmp_path, tiny_encoder):
    def train(complete):
        pairs = [(who, what) for who in ("Der Bäcker", "Die Frau") for what in ("ein Brot", "eine Tüte", "den Käse")]
        records, trees = zip(*(german(*pair, complete=complete) for pair in pairs), strict=True)
        paths = {name: tmp_path / f"{name}.jsonl" for name in ("train", "dev", "treebank")}
        write_records(paths["train"], records[1:])
        write_records(paths["dev"], records[:1])
        write_records(paths["treebank"], [Record(" ".join(tree.words), trees=(tree,)) for tree in trees[1:]])
        overrides = {f"paths.{name}": str(path) for name, path in {**paths, "encoder": tiny_encoder}.items()}
        overrides |= {"nlp.lang": "de", "components.tree_encoder.head_rules": {"NG": "last SUB"}}
        overrides |= {"training.max_steps": 50, "training.optimizer.warmup_steps": 0, "training.accumulate_gradient": 1}
        overrides |= {"training.optimizer.learn_rate": 0.003, "training.optimizer.encoder_rate": 0.003}
        run.train(ROOT / "configs/own-language.cfg", tmp_path / "out", overrides, gpu_id=-1)
        return spacy.load(tmp_path / "out/model-best")

    return train


def test_another_language_trains_saves_loads_and_parses(german_run):
    nlp = german_run(complete=True)
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp("Der Bäcker schenkt ein Brot.")]).to_bytes()).get_docs(nlp.vocab)
    (frame,) = doc._.frames
    giver = frame.get("Überbringer")
    assert (frame.name, frame.negated) == ("Übergabe", None)
    assert (giver.text, giver.phrase_type, giver.head.text, giver.lemma) == ("Der Bäcker", "NG", "Bäcker", "Bäcker")
    matcher = FrameMatcher(nlp)
    matcher.add("denied", [{"FRAME": "Übergabe", "NEGATED": True}])
    with pytest.raises(InputError, match="only in English"):
        matcher(doc)


def test_targets_cannot_be_learnt_from_scratch_without_a_complete_record(german_run):
    with pytest.raises(InputError, match="no training record has"):
        german_run(complete=False)


def test_the_propbank_config(tmp_path):
    for name, text in {"train": COLUMNS, "dev": COLUMNS.replace("Kim", "Lee").replace("Hello", "Hi")}.items():
        (tmp_path / f"{name}.conll").write_text(text, encoding="utf-8")
    overrides = {f"paths.{name}": str(tmp_path / f"{name}.conll") for name in ("train", "dev")}
    overrides |= {"training.max_steps": 20, "training.optimizer.warmup_steps": 0, "training.accumulate_gradient": 1}
    run.train(ROOT / "configs/propbank.cfg", tmp_path / "out", overrides, gpu_id=-1)
    nlp = spacy.load(tmp_path / "out/model-best")
    assert nlp.meta["performance"]["propositions_f"] > 0.5
    assert {frame.name for frame in nlp("Prices rose, Kim said.")._.frames} == {"Predicate"}
