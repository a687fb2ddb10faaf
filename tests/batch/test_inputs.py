import gzip
import io
import json
from datetime import date

import openpyxl
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_framesem.batch import reading
from spacy_framesem.batch.inputs import READERS, find_files, read_items
from spacy_framesem.batch.reading import Problem, Reading
from spacy_framesem.errors import InputError

ROWS = [("007", 'She said "no", twice;\nthen left.'), ("8", "Café prices rose.")]
CLEAN = 'id,text\n007,"She said ""no"", twice;\nthen left."\n8,Café prices rose.\n'
SEMICOLONS = CLEAN.replace("id,", "id;").replace("7,", "7;").replace("8,", "8;")
LINES = "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in ROWS)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "000" if cell.value == 7 else "General"
    book.save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "clean.csv": CLEAN,
    "mark.CSV": "\ufeff" + CLEAN,
    "crlf.csv": CLEAN.replace("text\n", "text\r\n").replace('"\n', '"\r\n').replace(".\n", ".\r\n"),
    "semicolons.csv": "sep=;\n" + SEMICOLONS,
    "title.csv": 'The text of "all" answers, 2020;\n;\n' + SEMICOLONS,
    "capitals.csv": CLEAN.replace("id,text", "ID, Text "),
    "empty-rows.csv": CLEAN.replace("\n8", "\n\n,\n8") + ",,\n",
    "trailing.csv": CLEAN.replace("text\n", "text,\n").replace('"\n', '",\n'),
    "tabs.tsv": SEMICOLONS.replace("id;", "id\t").replace("7;", "7\t").replace("8;", "8\t"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "clean.jsonl": LINES,
    "windows.jsonl": "\ufeff" + LINES.replace("}\n", "}\r\n\r\n").replace('"text"', '"Text"'),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "sheets.xlsx": workbook([["Answers"], [], ["ID", "Text"], [7, ROWS[0][1]]], [["Notes"]], [["id", "text"], ROWS[1]]),
    "table.parquet": pandas.DataFrame(ROWS, columns=["id", "text"]).to_parquet(),
}


@pytest.fixture
def read(tmp_path):
    def items(name, data, **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        found = read_items([tmp_path / name], Reading(**options))
        return [item.message if isinstance(item, Problem) else {**item.extra, "text": item.text} for item in found]

    return items


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(read, name):
    assert read(name, FILES[name]) == [{"id": key, "text": text} for key, text in ROWS]


def test_one_column_needs_no_quotes_around_commas(read):
    assert read("a.csv", 'text\nWell, no; never.\n"A, b"\n') == [{"text": "Well, no; never."}, {"text": "A, b"}]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.jsonl"])
def test_another_encoding_must_be_named(read, name, encoding):
    text = {"a.csv": "text\nCafé", "a.txt": "Café", "a.jsonl": '{"text": "Café"}'}[name]
    (problem,) = read(name, text.encode(encoding))
    assert name in problem and "--encoding" in problem
    assert read(name, text.encode(encoding), encoding=encoding)[0]["text"] == "Café"


def test_columns_are_chosen_and_none_is_lost(read):
    data = "key,body,text,id,complete,note,note\nk,Hi,t,i,yes,a,b\n"
    assert read("a.csv", data, text_column="Body", id_column="key") == [
        {
            "id": "k",
            "key": "k",
            "input_text": "t",
            "input_id": "i",
            "input_complete": "yes",
            "note": "a",
            "note_7": "b",
            "text": "Hi",
        }
    ]
    assert read("a.xlsx", workbook([["day", "text"], [date(2020, 1, 2), 12]]))[0]["text"] == "12"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "id;body\n1;x", "(found: 'id', 'body'); name it with --text-column"),
        ("a.csv", "text,text\na,b", "line 1: two columns"),
        ("a.csv", "id,text\n1,Well, no\n", "line 2: 3 cells under 2 headings"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "lines 2 to 3: unexpected end of data"),
        ("a.jsonl", '\n{"text": 5}', "line 2: the text must be a string"),
        ("a.jsonl", '{"text": "a"', "line 1: not JSON"),
        ("a.jsonl", '[{"text": "a"}]', "one JSON object"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"text": "\\ud800"}', "surrogate"),
        ("a.jsonl", "9" * 5000, "too many digits"),
        ("a.jsonl.gz", gzip.compress(b"x" * 99)[:-9], "cut-off"),
        ("a.xlsx", CLEAN, "not an Excel workbook"),
        ("a.xlsx", workbook([["body"]]), "--text-column"),
        ("a.parquet", CLEAN, "not a Parquet file"),
        ("a.spacy", CLEAN, "not a .spacy file"),
    ],
    ids=range(15),
)
def test_bad_input_gets_its_place_and_cause(read, name, data, cause):
    (problem,) = read(name, data)
    assert problem.count(name) == 1 and cause in problem and "\n" not in problem


def test_a_text_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 10)
    assert "over the limit" in read("a.txt", "a" * 11)[0]


def test_a_folder(tmp_path):
    for name in ("b.txt", "a/z.csv", "scan.pdf", ".git/x.txt", "~$open.xlsx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path], Reading()) == ([tmp_path / "a/z.csv", tmp_path / "b.txt"], {".pdf": 1})
    with pytest.raises(InputError, match="--input-format"):
        find_files([tmp_path / "scan.pdf"], Reading())


@given(st.sampled_from(sorted(FILES)), st.sampled_from(sorted(READERS)) | st.none(), st.data())
def test_a_damaged_file_gives_records_or_problems_and_never_a_crash(tmp_path_factory, name, kind, data):
    content = bytearray(FILES[name].encode() if isinstance(FILES[name], str) else FILES[name])
    for at, inserted in data.draw(st.lists(st.tuples(st.integers(0, len(content)), st.binary(max_size=3)), max_size=4)):
        content[at : at + 1] = inserted
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(content)
    for item in read_items([path], Reading(format=kind)):
        assert name in (item.message if isinstance(item, Problem) else item.place)
