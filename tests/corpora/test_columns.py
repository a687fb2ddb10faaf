import json
from collections import Counter

import pytest

from spacy_framesem.corpora.annotated import read_annotated, write_columns
from spacy_framesem.corpora.records import write_records
from spacy_framesem.errors import InputError
from spacy_framesem.frames.frame import text_of

from ..examples import BUYING

COLUMNS = """\
Prices	NNS	(S1(S(S(NP*)	-	-	(A1*)	(A1*	*
that	WDT	(SBAR*	-	-	(R-A1*)	*	*
rose	VBD	*)	01	rise	(V*)	*)	*
-LRB-	-LRB-	*	-	-	*	*	*
Kim	NNP	(NP*)	-	-	*	(A0*)	*
said	VBD	(VP*)	01	say	*	(V*)	*
went	VBD	(VP*	-	go	*	(C-A1*	(V*)
then	RB	*	-	-	*	*	(AM-TMP*)
today	NN	*	-	-	*	*	(AM-TMP*)
up	RP	*))))	-	-	*	*)	(C-V*)

Hello	UH	(S1(INTJ*))	-	-

"""


def roles_of(record, frame):
    return {role.name: [text_of((span,), record.text) for span in role.spans] for role in frame.roles}


def read(tmp_path, text, losses=None):
    (tmp_path / "in.conll").write_text(text, encoding="utf-8", newline="")
    return list(read_annotated(tmp_path / "in.conll", losses))


def test_conll_2005_round_trips_through_json_lines(framesem, tmp_path):
    first, second = read(tmp_path, COLUMNS)
    assert [(text_of(frame.target, first.text), frame.lexical_unit) for frame in first.frames] == [
        ("rose", "rise.01"),
        ("said", "say.01"),
        ("went up", "go.v"),
    ]
    assert roles_of(first, first.frames[2]) == {"AM-TMP": ["then", "today"]}
    assert first.trees[0].words[3] == "(" and second.frames == ()
    assert framesem("convert", "in.conll", "-o", "data.jsonl").err == ""
    assert framesem("convert", "data.jsonl", "-o", "out.conll").err == ""
    assert (tmp_path / "out.conll").read_text("utf-8") == COLUMNS


def test_columns_in_the_tasks_own_order_and_as_windows_saves_them(tmp_path):
    rows = [line.split("\t") for line in COLUMNS.splitlines()]
    text = "\ufeff" + "".join("   ".join([row[0], "*", *row[1:]] if row[0] else []) + " \r\n" for row in rows)
    assert read(tmp_path, text, losses := Counter()) == read(tmp_path, COLUMNS)
    assert list(losses.values()) == [2]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(C-V*)", "(C-V*", r"\(C-V at word 10 is never closed"),
        ("(A0*)", "*)", "word 5 of this sentence closes"),
        ("\tsay\t", "\t-\t", "has 2 for 3"),
        ("Kim\tNNP", "Kim", "word 5 of this sentence has 7 columns"),
    ],
)
def test_a_bad_sentence_gets_its_line(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"in.conll: line 2: .*{cause}"):
        read(tmp_path, "\n" + COLUMNS.replace(old, new))


def test_what_the_columns_cannot_hold_is_named(tmp_path):
    write_columns(tmp_path / "out.conll", [BUYING], losses := Counter())
    assert losses == {"the names of frames": 3, "roles that overlap their target or another role": 2}
    (back,) = read_annotated(tmp_path / "out.conll")
    assert (back.trees, roles_of(back, back.frames[0])) == (BUYING.trees, roles_of(BUYING, BUYING.frames[0]))


def test_a_continued_argument_is_right_or_wrong_as_a_whole(framesem, tmp_path):
    write_records(tmp_path / "gold.jsonl", read(tmp_path, COLUMNS))
    read(tmp_path, COLUMNS.replace("(C-A1*", "(A2*").replace("(R-A1*)", "(C-R-A1*)"))
    assert framesem("evaluate", "gold.jsonl", "--predicted", "in.conll", "-o", "scores.json").code == 0
    scores = json.loads((tmp_path / "scores.json").read_bytes())
    assert [scores[f"propositions_{key}"] for key in ("p", "r", "perfect")] == pytest.approx([5 / 7, 5 / 6, 2 / 3])


def sesame(*marks):
    words = ["the", "chef", "gave", "soup", "away"]
    rows = (
        [str(at), word, "_", word, "X", "X", "7", *"_____", *mark.split()]
        for at, (word, mark) in enumerate(zip(words, marks, strict=True), 1)
    )
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def test_open_sesames_copies_of_a_sentence_become_one_record(tmp_path):
    giving = sesame("_ _ B-Donor", "_ _ I-Donor", "give_away.v Giving O", "_ _ S-Theme", "give_away.v Giving O")
    (record,) = read(tmp_path, giving + sesame("_ _ O", "_ _ O", "_ _ O", "soup.n Food S-Food", "_ _ O"))
    assert [(text_of(frame.target, record.text), frame.name, roles_of(record, frame)) for frame in record.frames] == [
        ("gave away", "Giving", {"Donor": ["the chef"], "Theme": ["soup"]}),
        ("soup", "Food", {"Food": ["soup"]}),
    ]
    with pytest.raises(InputError, match="line 1: word 1 .* 'I-Donor'"):
        read(tmp_path, giving.replace("B-Donor", "I-Donor"))
