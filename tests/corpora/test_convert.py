import hashlib
import shutil
from dataclasses import replace

import nltk
import pytest

from spacy_framesem.corpora import download
from spacy_framesem.corpora.records import read_records
from spacy_framesem.corpora.splits import shortest_share
from spacy_framesem.errors import InputError
from spacy_framesem.frames.frame import text_of
from spacy_framesem.frames.inflection import english_forms
from spacy_framesem.frames.lexicon import read_lexicon
from spacy_framesem.trees.brackets import write_tree

from ..examples import ARRIVAL, GIVING

NAMESPACE = 'xmlns="http://framenet.icsi.berkeley.edu"'


def sentence(number, text, target="", status="MANUAL", **roles):
    def labels(name, words):
        return "".join(
            f'<label name="{name}" start="{text.index(piece)}" end="{text.index(piece) + len(piece) - 1}"/>'
            for piece in words.split("|")
        )

    layers = (
        f'<layer rank="1" name="Target">{labels("Target", target)}</layer><layer rank="1" name="FE">'
        + "".join(labels(name, words) for name, words in roles.items())
        + ('<label name="Time" itype="INI"/>' if roles else "")
        + f'</layer><layer rank="2" name="FE">{labels("Time", target)}</layer>'
    )
    annotation = f'<annotationSet frameName="Quitting" luName="give up.v" status="{status}">{layers}</annotationSet>'
    return f'<sentence ID="{number}"><text>{text}</text>{annotation if target else ""}</sentence>'


@pytest.fixture
def release(tmp_path):
    """A made-up release in FrameNet's XML."""
    frame = "<definition>&lt;def-root&gt;An &lt;fen&gt;Agent&lt;/fen&gt; stops. &lt;ex&gt;No.&lt;/ex&gt;&lt;/def-root&gt;</definition>"
    frame += '<FE name="Agent" coreType="Core"/><FE name="Time" coreType="Peripheral"/>'
    training = sentence(1, "Ann gave it up .", "gave|up", Agent="Ann") + sentence(2, "Nobody marked this .")
    training += sentence(3, "Bo gave up .", "gave up", "UNANN") + sentence(4, "CY GAVE UP", "GAVE UP", Agent="CY")
    exemplars = "".join(
        sentence(number, text, "gave|up", Agent=text[:2])
        for number, text in [
            (11, "Cy gave up!"),
            (12, "Di gave up"),
            (200, "Ed gave up"),
            (250, "Fi gave up"),
            (13, "Ed gave up."),
        ]
    )
    relation = '<frameRelation subFrameName="Quitting" superFrameName="Act"><FERelation subFEName="Agent" superFEName="Doer"/></frameRelation>'
    files = {
        "frame/Quitting.xml": f'<frame {NAMESPACE} name="Quitting">{frame}<lexUnit name="give up.v"/></frame>',
        "frame/Act.xml": f'<frame {NAMESPACE} name="Act"><FE name="Doer" coreType="Core"/></frame>',
        "fulltext/Made__up.xml": f"<fullTextAnnotation {NAMESPACE}>{training}</fullTextAnnotation>",
        "fulltext/ANC__110CYL067.xml": f"<fullTextAnnotation {NAMESPACE}>{sentence(5, 'Cy gave up .', 'gave|up', Agent='Cy')}</fullTextAnnotation>",
        "lu/lu1.xml": f'<lexUnit {NAMESPACE} name="give up.v" frame="Quitting">{exemplars}</lexUnit>',
        "frRelation.xml": f'<frameRelations {NAMESPACE}><frameRelationType name="Inheritance">{relation}</frameRelationType></frameRelations>',
        "trees/any.mrg": "( (CODE <p>))\n( (S (NP-SBJ-1 (-NONE- *))\n (VP=2 (VB Go) (CODE -LRB-) (NP-TMP (NN now)))))\n"
        "(S (NP (NNP Cy)) (VP (VBD gave) (RP up)))",
    }
    for name, text in files.items():
        (tmp_path / "release" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "release" / name).write_text(text, encoding="utf-8")
    return tmp_path / "release"


@pytest.mark.parametrize("zipped", [False, True])
def test_splits_and_the_leak_filter(framesem, release, tmp_path, zipped):
    source = shutil.make_archive(release, "zip", tmp_path, "release") if zipped else release
    assert framesem("convert", "--framenet", source, "--treebank", source, "-o", "corpus").code == 0
    sets = {path.stem: list(read_records(path)) for path in (tmp_path / "corpus").glob("*.jsonl")}
    assert {name: [record.text for record in records] for name, records in sets.items() if records} == {
        "fulltext-train": ["Ann gave it up .", "Bo gave up ."],
        "fulltext-test": ["Cy gave up ."],
        "exemplars-train": ["Di gave up"],
        "longtail-test": ["Ed gave up"],
        "longtail-dev": ["Fi gave up"],
        "trees-train": ["Go ( now"],
    }
    split, unannotated = sets["fulltext-train"]
    assert split.frames[0].target == ((4, 8), (12, 14))
    assert [(role.name, text_of(role.spans, split.text), role.core) for role in split.frames[0].roles] == [
        ("Agent", "Ann", True)
    ]
    assert unannotated.frames[0].roles is None
    assert split.complete and not sets["exemplars-train"][0].complete
    assert write_tree(sets["trees-train"][0].trees[0]) == "(TOP (S (VP (VB Go) (-LRB- -LRB-) (NP (NN now)))))"
    lexicon = read_lexicon(tmp_path / "corpus/lexicon.json.gz")
    assert lexicon.definitions["Quitting"] == "An Agent stops."
    assert lexicon.heirs("Act")["Quitting"] == {"Doer": {"Agent"}}
    assert "add --force" in framesem("convert", "--framenet", source, "-o", "corpus").err


def test_broken_xml_is_named(framesem, release):
    (release / "lu/lu1.xml").write_text("<lexUnit>", encoding="utf-8")
    outcome = framesem("convert", "--framenet", release, "-o", "corpus")
    assert outcome.code == 1 and "lu1.xml: not XML" in outcome.err and outcome.err.count("\n") == 1


def test_every_sense_keeps_its_shortest_exemplars():
    longer = replace(GIVING, text=GIVING.text + " More.")
    assert shortest_share([longer, GIVING, ARRIVAL], 0.5) == [GIVING, ARRIVAL]


def test_a_corpus_in_nltks_data_is_found(tmp_path, monkeypatch):
    (tmp_path / "corpora/framenet_v17").mkdir(parents=True)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    assert download.locate("framenet_v17", tmp_path / "downloads") == tmp_path / "corpora/framenet_v17"


def test_a_download_is_kept_only_if_it_is_whole(tmp_path):
    (tmp_path / "source").write_bytes(b"data")
    url, path = (tmp_path / "source").as_uri(), tmp_path / "kept.zip"
    for source, cause in [((url, "md5", "0"), "checksum"), ((url + "x", "md5", "0"), "cannot download")]:
        with pytest.raises(InputError, match=cause):
            download.download(download.Source(*source), path)
        assert not path.exists()
    assert (
        download.download(download.Source(url, "md5", hashlib.md5(b"data").hexdigest()), path).read_bytes() == b"data"
    )


@pytest.mark.parametrize(
    ("unit", "form"),
    [
        ("give up.v", "gave up"),
        ("stop.v", "stopping"),
        ("try.v", "tried"),
        ("overtake.v", "overtook"),
        ("knife.n", "knives"),
        ("big.a", "bigger"),
    ],
)
def test_inflection(unit, form):
    assert form in english_forms(unit)
