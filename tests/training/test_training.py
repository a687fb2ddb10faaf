import pytest
import spacy
import torch
from spacy.cli.train import train as spacy_train
from spacy.training.initialize import init_nlp
from spacy.util import load_config

import spacy_framesem
from spacy_framesem import EMBEDDED_PATH
from spacy_framesem.corpora.records import Record, write_records
from spacy_framesem.errors import InputError
from spacy_framesem.frames.extension import with_annotations
from spacy_framesem.frames.frame import Frame
from spacy_framesem.tokens.frames import read_frames
from spacy_framesem.tokens.records import example_of_record
from spacy_framesem.training import run
from spacy_framesem.training.optimizer import PLATEAU_KEY, adamw, decay_on_plateau, torch_shims
from spacy_framesem.training.priors import count_senses
from spacy_framesem.training.step import Stepper

from ..conftest import ROOT
from ..examples import RECORDS, outline

HEADS = {
    "chart_parser": "trees_f",
    "framenet_targets": "targets_f",
    "frame_classifier": "frames_acc_without_unit",
    "frame_roles": "roles_f",
}
ALL = ["frame_encoder", "chart_parser", "tree_encoder", "framenet_targets", "frame_classifier", "frame_roles"]
BRIEF = {"training.max_steps": 4, "training.eval_frequency": 2, "training.batcher.buffer": 10}
PAPER_ROLES = {
    "components.frame_roles.model.spans.@architectures": "spacy-framesem.BilinearSpanCRF.v1",
    "components.frame_roles.model.backbone.conditioned": False,
}


def paths_in(corpus):
    return {"paths.corpus": str(corpus), "paths.parsed": str(corpus), "paths.lexicon": None}


@pytest.fixture
def joint(corpus, tiny_encoder, tmp_path):
    """The embedded model's config, but from a tiny encoder in place of the first stage."""
    config = load_config(ROOT / "configs/frames.cfg", overrides={**paths_in(corpus)})
    first = load_config(ROOT / "configs/trees.cfg")
    config["components"].update(first["components"])
    config["paths"]["encoder"] = tiny_encoder
    config.to_disk(tmp_path / "joint.cfg", interpolate=False)
    return tmp_path / "joint.cfg"


def examples_for(nlp):
    return [example_of_record(nlp, record) for record in RECORDS]


def encoder_weights(nlp):
    return torch.cat([weight.flatten() for weight in nlp.get_pipe("frame_encoder").module.parameters()]).detach()


@pytest.mark.parametrize(
    ("heads", "overrides"),
    [
        *(([head], {}) for head in HEADS),
        (list(HEADS), {}),
        (["frame_roles"], PAPER_ROLES),
        (list(HEADS)[1:], {"components.tree_encoder.model.gcn": None}),
    ],
    ids=[*HEADS, "joint", "the paper's roles", "no GCN"],
)
def test_heads_overfit_and_the_encoder_moves(joint, heads, overrides):
    needed = {"frame_encoder", *heads, *([] if heads == ["chart_parser"] else ["tree_encoder"])}
    nlp = init_nlp(
        load_config(joint, overrides={**overrides, "nlp.pipeline": [name for name in ALL if name in needed]})
    )
    before, optimizer = encoder_weights(nlp), adamw(learn_rate=0.003, encoder_rate=0.003)
    for _ in range(60):
        nlp.update(examples_for(nlp), sgd=optimizer)
    scores = nlp.evaluate(examples_for(nlp))
    assert {head: scores[HEADS[head]] for head in heads} == dict.fromkeys(heads, 1.0)
    assert (encoder_weights(nlp) - before).abs().max() > 0.02  # Far more than weight decay alone would do.


@pytest.mark.parametrize("frozen", ["frame_roles", "frame_encoder"])
def test_a_frozen_component_stays_and_the_others_learn(joint, frozen):
    nlp = init_nlp(load_config(joint))
    before = {name: pipe.to_bytes() for name, pipe in nlp.pipeline}
    for _ in range(2):  # spaCy steps each component before the next has run, so an encoder is one step behind.
        nlp.update(examples_for(nlp), sgd=adamw(weight_decay=0), exclude=[frozen])
    assert [name for name, pipe in nlp.pipeline if pipe.to_bytes() == before[name]] == [frozen]


def test_spacy_train_needs_no_code_and_takes_thincs_optimizer(joint, tmp_path):
    config = load_config(joint, overrides=BRIEF)
    config["training"]["optimizer"] = {"@optimizers": "Adam.v1"}
    config.to_disk(joint)
    spacy_train(joint, tmp_path / "out")
    nlp = spacy.load(tmp_path / "out/model-last")
    assert not torch.equal(encoder_weights(nlp), encoder_weights(init_nlp(config)))
    assert next(nlp("Farmers buy soup.").sents)._.parse_string.endswith(".))")


def test_a_stopped_run_goes_on_from_its_checkpoint(joint, tmp_path, monkeypatch, capsys):
    steps, real = [], Stepper.step

    def step(self, batch):
        steps.append(self._settings["optimizer"].step)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return real(self, batch)

    monkeypatch.setattr(Stepper, "step", step)
    with pytest.raises(KeyboardInterrupt):
        run.train(joint, tmp_path / "out", BRIEF, gpu_id=-1)
    for _ in range(2):
        run.train(joint, tmp_path / "out", BRIEF, gpu_id=-1)
    assert steps == [0, 1, 2, 3, 2, 3]
    assert "already trained" in capsys.readouterr().out
    with pytest.raises(InputError, match="another config"):
        run.train(joint, tmp_path / "out", {**BRIEF, "training.seed": 1}, gpu_id=-1)


def test_training_stops_early_when_dev_stalls(joint, tmp_path, capsys):
    stalled = {"training.optimizer.learn_rate": 0, "training.optimizer.encoder_rate": 0, "training.patience": 2}
    run.train(joint, tmp_path / "out", {**BRIEF, **stalled, "training.max_steps": 50}, gpu_id=-1)
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == ["step 2", "step 4"]


def test_the_rate_falls_on_a_plateau(joint):
    nlp, callback = init_nlp(load_config(joint)), decay_on_plateau(patience=2)
    scales = []
    for step, score in enumerate([None, 0.5, 0.6, 0.55, 0.58, 0.7]):
        nlp.meta["performance"] = {"roles_f": score}
        callback(nlp, {"step": step})
        scales.append(torch_shims(nlp)["frame_roles"].rate_scale)
    assert scales == [1, 1, 1, 1, 0.5, 0.5]
    assert nlp.meta[PLATEAU_KEY]["stale"] == 0


def test_static_vectors(corpus, tmp_path):
    source = spacy.blank("en")
    for word in {word for record in RECORDS for word in record.text.split()}:
        source.vocab.set_vector(word, torch.randn(16).numpy())
    source.to_disk(tmp_path / "vectors")
    paths = {**paths_in(corpus), "paths.vectors": str(tmp_path / "vectors")}
    steps = {"training.max_steps": 30, "training.eval_frequency": 30, "training.optimizer.warmup_steps": 0}
    run.train(ROOT / "configs/static-vectors.cfg", tmp_path / "out", {**BRIEF, **paths, **steps}, gpu_id=-1)
    assert [frame.name for frame in spacy.load(tmp_path / "out/model-best")(RECORDS[0].text)._.frames] == ["Giving"]


def test_the_papers_config_needs_no_trees_in_its_data(tiny_encoder, benepar_model, tmp_path):
    for part in ("train", "dev"):
        write_records(tmp_path / f"fulltext-{part}.jsonl", [Record(r.text, r.frames, r.complete) for r in RECORDS])
    paths = {**paths_in(tmp_path), "paths.encoder": tiny_encoder, "paths.benepar": benepar_model}
    run.train(ROOT / "configs/paper.cfg", tmp_path / "out", {**BRIEF, **paths}, gpu_id=-1)
    doc = spacy.load(tmp_path / "out/model-last")("The chef gave soup to the guests.")
    assert next(doc.sents)._.labels == ("S",)


def test_the_base_size_config(corpus, tiny_encoder, tmp_path):
    paths = {**paths_in(corpus), "paths.encoder": tiny_encoder}
    run.train(ROOT / "configs/base.cfg", tmp_path / "out", {**BRIEF, **paths}, gpu_id=-1)
    assert spacy.load(tmp_path / "out/model-last").pipe_names == ALL


def test_counts_of_senses_tip_the_choice_of_frame(tmp_path):
    nlp, text = spacy_framesem.load(), "They reached an agreement."
    frame = next(frame for frame in read_frames(nlp(text)) if frame.lexical_unit == "agreement.n")
    rival = frame.alternatives[0][0]
    write_records(tmp_path / "counted.jsonl", [Record(text, (Frame(frame.target, rival, "agreement.n"),), True)] * 50)
    count_senses(str(tmp_path / "counted.jsonl"), weight=3)(nlp)
    assert rival in [frame.name for frame in nlp(text)._.frames]


def test_a_new_sense_starts_level_with_the_commonest():
    classifier = spacy_framesem.load().get_pipe("frame_classifier")
    classifier.extend(with_annotations(classifier.lexicon, [("have", Frame(((0, 4),), "Hosting", "have.v", ()))]))
    numbering = classifier.numbering
    bonuses = classifier.module.bonuses()
    by_frame = {numbering.frame_names[numbering.sense_frames[at]]: bonuses[at] for at in numbering.senses["have.v"]}
    assert by_frame.pop("Hosting").item() == pytest.approx(max(by_frame.values()).item(), abs=1e-4)


def test_averaging_weighs_two_pipelines_of_one_shape(joint, framesem):
    models = {name: init_nlp(load_config(joint, overrides={"training.seed": seed})) for seed, name in enumerate("ab")}
    for name, nlp in models.items():
        nlp.to_disk(name)
    assert framesem("average", "a", "b", "-o", "mean", "--share", 0.75).code == 0
    earlier, later, mean = (
        nlp.get_pipe("frame_roles").module.names.weight for nlp in (*models.values(), spacy.load("mean"))
    )
    assert not torch.equal(earlier, later)
    torch.testing.assert_close(mean, 0.25 * earlier + 0.75 * later)
    assert "the same components" in framesem("average", "a", EMBEDDED_PATH, "-o", "other").err


def test_the_embedded_model_resumes_training_as_any_pipeline_does():
    nlp = spacy_framesem.load()
    before = encoder_weights(nlp)
    optimizer = nlp.resume_training()
    for _ in range(2):  # spaCy steps the encoder before the heads have run, and so one batch late.
        nlp.update(examples_for(nlp), sgd=optimizer)
    assert not torch.equal(encoder_weights(nlp), before)


def test_the_embedded_model_trains_further(corpus, tmp_path):
    paths = {"paths.corpus": str(corpus), "paths.parsed": str(corpus), "paths.model": "spacy_framesem"}
    config = load_config(ROOT / "configs/polish.cfg", overrides={**BRIEF, **paths, "initialize.after_init.weight": 0})
    nlp, embedded = init_nlp(config), spacy_framesem.load()
    assert outline(nlp(RECORDS[0].text)) == outline(embedded(RECORDS[0].text))
    optimizer, losses = adamw(learn_rate=1e-4, encoder_rate=1e-5), []
    for _ in range(6):
        losses.append(sum(nlp.update(examples_for(nlp), sgd=optimizer).values()))
    assert losses[-1] < losses[0]
    assert not torch.equal(encoder_weights(nlp), encoder_weights(embedded))


def test_the_embedded_model_keeps_to_its_size():
    sizes = [path.stat().st_size for path in EMBEDDED_PATH.rglob("*") if path.is_file()]
    assert sum(sizes) < 55e6 and max(sizes) < 50e6
