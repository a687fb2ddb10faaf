import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
import torch
from spacy.language import Language

from spacy_framesem.errors import InputError
from spacy_framesem.nn.encoders import TransformerEncoder
from spacy_framesem.nn.precision import PRECISION_VARIABLE
from spacy_framesem.pipeline import tree_encoder

from ..examples import outline
from .test_tree_sources import with_heads

TEXT = "The chef gave the food to the customer. Mr. Smith bought a house in the U.S. last year."


def roles_of(doc, name):
    return {role.name: role.text for role in next(frame for frame in doc._.frames if frame.name == name).roles}


@pytest.fixture(scope="module")
def bare():
    return with_heads(spacy.blank("en"))


def test_who_did_what(nlp):
    doc = nlp(TEXT)
    assert len(list(doc.sents)) == 2
    assert roles_of(doc, "Giving") == {"Donor": "The chef", "Theme": "the food", "Recipient": "to the customer"}
    frame = next(frame for frame in doc._.frames if frame.target.text == "bought")
    assert (frame.name, frame.lexical_unit, frame.sent.text[:3]) == ("Commerce_buy", "buy.v", "Mr.")
    buyer = frame.get("Buyer")
    assert (buyer.head.text, buyer.core, buyer.phrase_type, buyer.spans[0].start) == ("Smith", True, "NP", 9)
    assert 0.5 < buyer.score <= frame.score <= 1
    assert frame in frame.sent._.frames and frame not in doc[:9]._.frames


def test_bare_components_are_the_trained_parser_and_run_the_encoder_once(nlp, bare, monkeypatch):
    calls, real = [], TransformerEncoder.forward
    monkeypatch.setattr(TransformerEncoder, "forward", lambda *inputs: calls.append(1) or real(*inputs))
    docs = list(bare.pipe([TEXT, "It rained."]))
    assert len(calls) == 1
    assert outline(docs[0]) == outline(nlp(TEXT))


def test_bare_components_need_no_import_and_no_network():
    program = (
        "import socket, spacy\n"
        "socket.socket.connect = socket.getaddrinfo = None\n"
        "nlp = spacy.blank('en')\n"
        "for name in ['framenet_targets', 'frame_classifier', 'frame_roles']: nlp.add_pipe(name)\n"
        "print(nlp('She sold the car.')._.frames)"
    )
    assert (
        "Role(Seller, 'She')" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    )


@Language.component("own_annotations")
def own_annotations(doc):
    for token in doc:
        token.tag_, token.lemma_, token.is_sent_start = "OWN", token.text.upper(), token.i == 0
    return doc


def test_the_users_annotations_stay():
    host = spacy.blank("en")
    host.add_pipe("own_annotations")
    host.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Smith"}])
    before = host(TEXT).to_json()
    doc = with_heads(host)(TEXT)
    assert {**doc.to_json(), "spans": None} == {**before, "spans": None}
    assert next(frame for frame in doc._.frames if frame.name == "Giving").get("Donor").lemma == "CHEF"


def test_on_the_small_english_model():
    host = pytest.importorskip("en_core_web_sm").load()
    before = host(TEXT).to_json()
    doc = with_heads(host)(TEXT)
    assert {**doc.to_json(), "spans": None} == {**before, "spans": None}
    assert roles_of(doc, "Giving")["Donor"] == "The chef"


def test_given_targets_and_frames_are_kept_and_filled_in(nlp):
    doc = nlp.make_doc("The owner fired the guard. We doomscrolled.")
    given = [
        doc[2:3],
        {"target": {"spans": [[10, 15]]}, "name": "Shoot_projectiles"},
        doc[7:8],
        {"target": {"spans": [[21, 24]]}},
    ]
    doc._.frames = given
    first, second, inside, unknown = nlp(doc)._.frames
    assert (first.name, first.get("Employee").text, second.name) == ("Firing", "the guard", "Shoot_projectiles")
    assert first.alternatives and all(other.score <= first.score for other in first.alternatives)
    assert inside.target.text == "uar"
    assert unknown.name and unknown.lexical_unit is None and 0 < unknown.score < 1


def test_a_misspelt_frame_gets_the_nearest_names(nlp):
    doc = nlp.make_doc("She sold it.")
    doc._.frames = [{"target": {"spans": [[4, 8]]}, "name": "Comerce_sell"}]
    with pytest.raises(InputError, match="nearest: Commerce_sell"):
        nlp(doc)


def test_later_heads_can_be_disabled(bare):
    with bare.select_pipes(enable="framenet_targets"):
        assert {(frame.name, len(frame.roles)) for frame in bare(TEXT)._.frames} == {(None, 0)}


def test_a_bare_component_refuses_other_languages_and_training(bare):
    with pytest.raises(ValueError, match="is English"):
        spacy.blank("de").add_pipe("frame_roles")
    with pytest.raises(ValueError, match="cannot be initialized"):
        bare.initialize()


def test_a_long_doc_in_windows_has_the_same_frames(nlp, monkeypatch):
    whole = outline(nlp(f"{TEXT} " * 5))
    monkeypatch.setattr(tree_encoder, "WINDOW_WORDS", 15)
    monkeypatch.setattr(tree_encoder, "WHOLE_WORDS", 30)
    assert outline(nlp(f"{TEXT} " * 5)) == whole


def test_frames_do_not_depend_on_the_batch(nlp):
    texts = [TEXT, "Prices rose.", f"Nobody said that {TEXT}", "She sold the car to a dealer in March."]
    assert [outline(doc) for doc in nlp.pipe(texts * 3)] == [outline(nlp(text)) for text in texts] * 3


def test_every_tensor_follows_the_weights_to_their_device(nlp):
    """As on a GPU, the default device is here not that of the weights."""
    expected = outline(nlp(TEXT))
    nlp("Another text, so that nothing is remembered.")
    with torch.device("meta"):
        assert outline(nlp(TEXT)) == expected


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_each_precision_can_be_forced(nlp, monkeypatch, precision):
    monkeypatch.setenv(PRECISION_VARIABLE, precision)
    assert roles_of(nlp(f"She sold the car for {precision}."), "Commerce_sell")["Goods"] == "the car"


def test_every_entry_point_loads():
    points = distribution("spacy-framesem").entry_points
    assert {"framenet_targets", "chart_parser", "spacy-framesem.ConstituencyGCN.v1"} <= points.names
    assert all(callable(point.load()) for point in points)
