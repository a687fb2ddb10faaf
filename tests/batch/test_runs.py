import gzip
import json
import os
import subprocess
import sys

import pandas
import pytest
import spacy
from spacy.tokens import DocBin

import spacy_framesem
from spacy_framesem.batch import chunks, journal
from spacy_framesem.batch.parser import Parser
from spacy_framesem.visualize.terminal import show

from ..examples import CLAIM, described, outline

TEXTS = ["She sold the car.", "", "=Rebels attacked the town.", "It rained.", "He gave her -5 apples.", "They left."]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def wording(records):
    return [
        (r.get("id"), [(f["name"], f["target"], [(x["name"], x["spans"]) for x in f["roles"]]) for f in r["frames"]])
        for r in records
    ]


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_RECORDS", 2)
    write_lines(
        tmp_path / "in.jsonl",
        [{"id": f"00{at}", "text": text, "score": at, "role": "@x"} for at, text in enumerate(TEXTS)],
    )
    return tmp_path / "in.jsonl"


def test_json_lines_keep_the_order_and_the_other_fields(framesem, source):
    records = framesem("parse", source).records
    assert [(record["id"], record["text"], record["score"]) for record in records] == [
        (f"00{at}", text, at) for at, text in enumerate(TEXTS)
    ]
    assert (records[0]["framesem_model"], records[0]["framesem_format"], records[1]["frames"]) == (
        "en_framesem-0.1.0",
        1,
        [],
    )
    goods = next(frame for frame in records[0]["frames"] if frame["name"] == "Commerce_sell")["roles"][1]
    assert goods.pop("score") > 0.5
    head = {"text": "car", "spans": [[13, 16]], "lemma": "car"}
    assert goods == {
        "name": "Goods",
        "text": "the car",
        "spans": [[9, 16]],
        "core": True,
        "head": head,
        "phrase_type": "NP",
    }


def test_min_score(framesem, source):
    def scores(*options):
        frames = [frame for record in framesem("parse", source, *options).records for frame in record["frames"]]
        return sorted(part["score"] for frame in frames for part in (frame, *frame["roles"]))

    everything = scores()
    bar = sum(everything[len(everything) // 2 :][:2]) / 2
    assert scores("--min-score", bar) == [score for score in everything if score >= bar]


def test_given_targets_may_overlap_and_repeat(framesem, tmp_path):
    places = [[[4, 8]], [[4, 8]], [[4, 8], [12, 14]]]
    frames = [
        {"target": {"spans": spans}, "name": "Giving", "roles": [{"name": "Time", "spans": [[0, 3]]}]}
        for spans in places
    ]
    write_lines(
        tmp_path / "in.jsonl", [{"text": "She gave it up.", "frames": frames}, {"text": "She left.", "frames": []}]
    )
    for given, last in (("targets", "Surrendering_possession"), ("frames", "Giving")):
        first, second = framesem("parse", "in.jsonl", "--given", given).records
        assert [frame["target"]["spans"] for frame in first["frames"]] == places
        assert first["frames"][2]["lexical_unit"] == ("give up.v" if given == "targets" else None)
        assert (first["frames"][2]["name"] == "Giving") == (last == "Giving")
        assert first["frames"][0]["roles"][0]["name"] == "Donor" and second["frames"] == []


def test_a_bad_record_is_reported_and_the_rest_are_parsed(framesem, tmp_path):
    def record(name, end=8):
        return {"text": "She sold it.", "frames": [{"target": {"spans": [[4, end]]}, "name": name}]}

    write_lines(
        tmp_path / "in.jsonl",
        [record("Commerce_sell"), record("Selling"), record(None, 99), {"text": "a"}, record(None)],
    )
    outcome = framesem("parse", "in.jsonl", "--given", "frames")
    assert (outcome.code, len(outcome.records)) == (1, 2)
    causes = [
        "line 2: unknown frame 'Selling' (nearest:",
        "line 3: the span [4, 99]",
        'line 4: the record has no "frames"',
        "3 of the",
    ]
    assert all(cause in line for cause, line in zip(causes, outcome.err.splitlines(), strict=True))


def test_the_table_is_the_same_by_every_route(framesem, source, nlp):
    for name in ("out.csv", "out.parquet", "out.jsonl"):
        assert framesem("parse", source, "-o", name).code == 0
    table, written = pandas.read_parquet("out.parquet"), pandas.read_csv("out.csv", dtype={"id": str})
    pandas.testing.assert_frame_equal(spacy_framesem.to_dataframe("out.jsonl"), table)
    assert list(written.columns) == list(table.columns) and list(table.columns[:4]) == [
        "text_number",
        "id",
        "score",
        "input_role",
    ]
    frames = [frame for doc in nlp.pipe(TEXTS) for frame in doc._.frames]
    assert written.frame.tolist() == [frame.name for frame in frames for _ in frame.roles or [None]]
    assert spacy_framesem.to_dataframe(nlp.pipe(TEXTS)).role_text.dropna().tolist() == table.role_text.dropna().tolist()
    assert (written.id[0], set(written.input_role), set(table.input_role)) == ("000", {"'@x"}, {"@x"})
    assert "'=Rebels attacked the town." in written.sentence.tolist()


def test_spacy_files_in_and_out(framesem, source, nlp, tmp_path):
    assert framesem("parse", source, "-o", "out.spacy").code == 0
    docs = list(DocBin().from_disk("out.spacy").get_docs(spacy.vocab.Vocab()))
    assert list(map(outline, docs)) == list(map(outline, nlp.pipe(TEXTS)))
    assert wording(framesem("parse", "out.spacy").records) == wording(framesem("parse", source).records)
    own = spacy.tokens.Doc(nlp.vocab, ["New York", "sold", "it"], ents=["B-GPE", "O", "O"])
    DocBin(docs=[own]).to_disk(tmp_path / "own.spacy")
    head = framesem("parse", "own.spacy").records[0]["frames"][-1]["roles"][0]["head"]
    assert (head["text"], head["ent_type"]) == ("New York", "GPE")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.jsonl.gz"])
@pytest.mark.parametrize("failing", [0, 1, 2])
def test_a_run_goes_on_after_a_full_disk(framesem, source, tmp_path, monkeypatch, name, failing):
    def content(path):
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    framesem("parse", source, "-o", f"whole-{name}")
    parsed, real_call, real_append = [], Parser.__call__, journal.Appender.append

    def append(self, data, **counts):
        if self.progress.items == 2 * failing:
            real_append(self, b"")
            with (tmp_path / name).open("ab") as file:
                file.write(data[:17])
            raise OSError(28, "No space left on device")
        real_append(self, data, **counts)

    with monkeypatch.context() as patch:
        patch.setattr(journal.Appender, "append", append)
        assert "No space left" in framesem("parse", source, "-o", name, "--resume").err
    monkeypatch.setattr(Parser, "__call__", lambda self, chunk: parsed.extend(chunk) or real_call(self, chunk))
    assert framesem("parse", source, "-o", name, "--resume").code == 0
    assert "already complete" in framesem("parse", source, "-o", name, "--resume").err
    assert [record.text for record in parsed] == TEXTS[2 * failing :]
    assert content(tmp_path / name) == content(tmp_path / f"whole-{name}")


def test_resuming_is_refused_after_a_change(framesem, source, nlp, tmp_path):
    def refusal(*options):
        return framesem("parse", source, "-o", "out.jsonl", "--resume", *options).err

    framesem("parse", source, "-o", "out.jsonl")
    done = (tmp_path / "out.jsonl").read_bytes()
    spacy.blank("en").to_disk(tmp_path / "other")
    assert "change to the options;" in refusal("--min-score", 0.5)
    assert "change to the model;" in refusal("--model", "other")
    source.write_bytes(source.read_bytes().replace(b"car", b"cow"))
    assert "change to the input;" in refusal()
    assert (tmp_path / "out.jsonl").read_bytes() == done
    (tmp_path / "out.jsonl").write_bytes(done[:-9])
    assert "and the output;" in refusal()


def test_nothing_is_overwritten_unasked_and_the_input_never(framesem, source, tmp_path):
    before = source.read_bytes()
    (tmp_path / "out.csv").write_bytes(b"mine")
    assert "--force" in framesem("parse", source, "-o", "out.csv").err
    assert "no record of the run" in framesem("parse", source, "-o", "out.csv", "--resume").err
    assert "--text-column" in framesem("parse", source, "-o", "out.csv", "--force", "--text-column", "body").err
    for inputs in (source, "."):
        assert "never overwritten" in framesem("parse", inputs, "-o", "./in.jsonl", "--force").err
    assert ((tmp_path / "out.csv").read_bytes(), source.read_bytes()) == (b"mine", before)
    assert framesem("parse", source, "-o", "out.csv", "--force").code == 0
    assert len(pandas.read_csv("out.csv")) > 3


@pytest.mark.parametrize("name", ["out.parquet", "out.spacy", "out.html"])
def test_other_formats_appear_whole_or_not_at_all(framesem, source, tmp_path, monkeypatch, name):
    real = Parser.__call__

    def interrupted(self, chunk):
        if chunk[0].text != TEXTS[0]:
            raise KeyboardInterrupt
        return real(self, chunk)

    monkeypatch.setattr(Parser, "__call__", interrupted)
    assert framesem("parse", source, "-o", name).code
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_workers_give_the_same_records(framesem, source):
    assert wording(framesem("parse", source, "--workers", 2).records) == wording(framesem("parse", source).records)


def test_standard_input_is_answered_before_it_ends_whatever_the_locale():
    command = [sys.executable, "-X", "utf8=0", "-m", "spacy_framesem", "parse"]
    environment = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        for text in ("Zoë sold the café.", "He left."):
            process.stdin.write(f"{text}\n".encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["text"] == text
    assert process.returncode == 0


def test_trees(framesem, tmp_path):
    (tmp_path / "in.txt").write_text("She left -LRB- early -RRB- .\nHe can't. Go\n", encoding="utf-8")
    first, second = framesem("trees", "in.txt", "--tokenized").out.splitlines()
    assert first.startswith("(TOP (S (NP (PRP She))") and "(-LRB- -LRB-)" in first and " can't.)" in second
    assert len(framesem("trees", "in.txt").out.splitlines()) == 3


def test_the_terminal_view_obeys_no_markup_or_control_character(capsys):
    show([described(CLAIM, id="[red]a\x1b[2J")], only_framed=False)
    shown = capsys.readouterr().out
    assert "[red]a\ufffd[2J" in shown and "attack  Attack  1.00  negated  in the Message of Statement" in shown
    assert "Assailant  rebels" in shown


def test_the_process_ends_with_its_output_and_its_status(tmp_path):
    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "spacy_framesem", *arguments], capture_output=True, text=True)

    good, bad = run("lexicon", "Giving"), run("search", tmp_path / "missing.jsonl", "--frame", "Giving")
    assert (good.returncode, bad.returncode) == (0, 1)
    assert "Recipient" in good.stdout and "missing.jsonl" in bad.stderr
