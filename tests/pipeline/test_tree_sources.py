import pytest
import spacy
from spacy.tokens import DocBin

from spacy_framesem.trees.brackets import write_tree

from ..examples import GIVING, outline


def with_heads(nlp):
    for name in ("framenet_targets", "frame_classifier", "frame_roles"):
        nlp.add_pipe(name)
    return nlp


@pytest.fixture(scope="module")
def with_benepar(benepar_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("benepar_parser", config={"model": benepar_model})
    return with_heads(nlp)


@pytest.fixture(scope="module")
def with_stock_benepar(with_benepar, benepar_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("benepar", config={"model": benepar_model})
    return with_heads(nlp)


@pytest.mark.parametrize("source", ["nlp", "with_benepar", "with_stock_benepar"])
def test_benepars_accessors_and_the_heads_work_with_each_source(source, request):
    nlp = request.getfixturevalue(source)
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(GIVING.text)]).to_bytes()).get_docs(nlp.vocab)
    (sentence,) = doc.sents
    subject, predicate, _ = sentence._.children
    assert (sentence._.labels, subject._.labels, predicate._.labels) == (("S",), ("NP",), ("VP",))
    assert subject._.parse_string == "(NP (DT The) (NN chef))"
    assert subject._.parent.text == sentence.text
    assert "the guests" in [span.text for span in sentence._.constituents]
    giving = next(frame for frame in doc._.frames if frame.name == "Giving")
    assert giving.get("Recipient").head.text == "guests"


def test_benepars_own_tree_is_what_stays_on_the_doc(with_benepar):
    assert f"(TOP {next(with_benepar(GIVING.text).sents)._.parse_string})" == write_tree(GIVING.trees[0])


@pytest.mark.parametrize(
    "text", ["", " \n", "It rained.\n", "\u200b", "a \u200b b", "q7" * 2000, "we ate and " * 250, "(a) [b"]
)
def test_benepar_survives_the_texts_that_it_raises_on(with_benepar, text):
    doc = with_benepar(text)
    assert doc.text == text
    assert all(sentence._.parse_string for sentence in doc.sents if sentence.text.strip("\u200b \n"))


def test_a_saved_pipeline_holds_its_benepar_model(with_benepar, tmp_path):
    with_benepar.to_disk(tmp_path)
    assert (tmp_path / "benepar_parser/checkpoint.pt").exists()
    assert outline(spacy.load(tmp_path)(GIVING.text)) == outline(with_benepar(GIVING.text))


def test_a_missing_benepar_model_says_how_to_get_it():
    nlp = spacy.blank("en")
    nlp.add_pipe("benepar_parser", config={"model": "benepar_none"})
    with pytest.raises(OSError, match="benepar.download"):
        nlp("It rained.")


def test_benepar_en3():
    nlp = spacy.blank("en")
    try:
        nlp.add_pipe("benepar_parser").path  # noqa: B018
    except OSError:
        pytest.skip("benepar_en3 is not installed, so it is untried")
    doc = with_heads(nlp)(GIVING.text)
    assert next(doc.sents)._.labels == ("S",)
    assert "Giving" in [frame.name for frame in doc._.frames]
