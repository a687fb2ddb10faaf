"""The examples in the docs run: each page's `python` and `sh` blocks, in order, in one folder."""

import re
import shlex

import pytest
from fastapi.testclient import TestClient

import spacy_framesem

from .conftest import ROOT

_BLOCK = re.compile(r"(?:`(?P<file>[\w.]+)`:\n\n)?^```(?P<kind>\w+)\n(?P<code>.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    return list(_BLOCK.finditer((ROOT / page).read_text("utf-8")))


@pytest.fixture
def run_page(framesem, nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(spacy_framesem, "load", lambda: nlp)
    monkeypatch.setenv("MPLBACKEND", "Agg")

    def run(page):
        names = {}
        for block in [blocks("docs/tutorial.md")[0], *blocks(page)]:
            if block["file"]:
                (tmp_path / block["file"]).write_text(block["code"], encoding="utf-8")
            elif block["kind"] == "python":
                exec(block["code"], names)
            for line in block["code"].splitlines() if block["kind"] == "sh" else ():
                command, _, target = line.partition(" > ")
                outcome = framesem(*shlex.split(command)[1:])
                assert outcome.code == 0, (line, outcome.err)
                (tmp_path / (target or "printed")).write_text(outcome.out, encoding="utf-8")
        return names

    return run


def test_readme(run_page):
    assert "Giving" in [frame.name for frame in run_page("README.md")["doc"]._.frames]


def test_tutorial(run_page, tmp_path):
    deals = run_page("docs/tutorial.md")["deals"].fillna("")
    assert [deals.values.tolist()[at] for at in (0, 1)] == [
        ["001", "bank", "a brewery", ""],
        ["001", "it", "a shipyard", "may"],
    ]
    assert "the hotel" not in deals.what.tolist()
    assert (tmp_path / "buyers.png").stat().st_size


def test_python_and_its_server(run_page):
    answer = TestClient(run_page("docs/python.md")["app"]).post("/frames", json={"text": "She sold the car."})
    assert "Commerce_sell" in [frame["name"] for frame in answer.json()]


@pytest.mark.parametrize(
    ("page", "written"), [("command-line", "roles.csv"), ("search", "frames.html"), ("grammars", "fitted.json")]
)
def test_page(run_page, tmp_path, page, written):
    run_page(f"docs/{page}.md")
    assert (tmp_path / written).stat().st_size
