import json
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy

from ..conftest import ROOT


def spacy_command(folder, *arguments):
    subprocess.run([sys.executable, "-m", "spacy", *arguments], cwd=folder, check=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    """A clone in which the sample workflow has run."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("assets", "configs", "spacy_framesem"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "project.yml", folder)
    spacy_command(folder, "project", "run", "sample", ".", "--vars.encoder", tiny_encoder)
    return folder


def test_the_sample_leaves_a_tuned_and_scored_pipeline(project):
    nlp = spacy.load(project / "training/sample/model-best")
    assert nlp("The chef gave the food to the customer.")._.frames
    assert "calibration" in nlp.get_pipe("frame_roles").cfg
    assert json.loads((project / "training/sample/scores.json").read_bytes())["frames_acc"] > 0.5


def test_spacy_evaluate_gives_the_same_scores(project, framesem):
    gold = b"".join((project / f"assets/{name}-dev.jsonl").read_bytes() for name in ("fulltext", "trees"))
    (project / "gold.jsonl").write_bytes(gold)
    assert framesem("convert", project / "gold.jsonl", "-o", project / "gold.spacy").code == 0
    spacy_command(project, "evaluate", "training/sample/model-best", "gold.spacy", "--output", "theirs.json")
    ours, theirs = (
        json.loads((project / name).read_bytes()) for name in ("training/sample/scores.json", "theirs.json")
    )
    del ours["speed"]
    assert {"targets_f", "frames_acc", "roles_f", "end_to_end_f", "trees_f"} <= set(ours)
    assert {name: theirs[name] for name in ours} == pytest.approx(ours, abs=1e-4)


def test_package_makes_a_wheel_that_requires_us(project):
    shutil.copytree(project / "training/sample/model-best", project / "training/model-best")
    spacy_command(project, "project", "run", "package")
    with zipfile.ZipFile(next(project.glob("packages/*/dist/*.whl"))) as wheel:
        metadata = wheel.read("en_framesem-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-framesem" in metadata.replace("_", "-")
    assert str(project) not in (project / "training/exported/config.cfg").read_text("utf-8")
    assert spacy.load(project / "training/exported")("The chef gave the food to the customer.")._.frames
