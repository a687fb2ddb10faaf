import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from spacy_framesem import BatchParser

from .test_runs import TEXTS, wording, write_lines


@pytest.mark.skipif(not find_spec("ray"), reason="the extra [ray] is not installed")
def test_a_local_ray_gives_the_same_records(framesem, tmp_path):
    write_lines(tmp_path / "in.jsonl", [{"id": at, "text": text} for at, text in enumerate(TEXTS)])
    command = [sys.executable, "-m", "spacy_framesem", "parse", "--ray", "in.jsonl"]
    lines = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    assert wording(map(json.loads, lines)) == wording(framesem("parse", "in.jsonl").records)


def test_the_step_for_a_users_own_pipeline():
    batch = BatchParser("body")({"body": ["She sold the car.", 5], "year": [1987, 1988]})
    assert "Commerce_sell" in [frame["name"] for frame in json.loads(batch["frames"][0])]
    assert (batch["year"], batch["frames"][1], batch["framesem_error"][0]) == ([1987, 1988], "[]", "")
    assert "must be a string" in batch["framesem_error"][1]
