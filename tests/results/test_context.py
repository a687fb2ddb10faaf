import pytest

from spacy_framesem.results.lemmas import lemma_of
from spacy_framesem.results.stored import Result

from ..examples import ARRIVAL, BUYING, CLAIM, GIVING, described, labelled


def frames_of(record):
    return Result(described(record)).frames


@pytest.mark.parametrize(
    ("predicate", "negated", "modal"),
    [
        ("(VP (VB attack))", False, None),
        ("(VP (VBD did) (RB n't) (VP (VB attack)))", True, None),
        ("(ADVP (RB never)) (VP (VB attack))", True, None),
        ("(ADVP (RB no) (RB longer)) (VP (VB attack))", True, None),
        ("(VP (MD wo) (RB n't) (VP (VB be) (VP (VBG attack))))", True, "will"),
        ("(VP (MD may) (VP (VP (VB wait)) (CC or) (VP (VB attack))))", False, "may"),
        ("(VP (VBP are) (RB not) (VP (VBG going) (S (VP (TO to) (VP (VB attack))))))", True, "going to"),
        ("(VP (VBD did) (RB not) (VP (VB say) (SBAR (S (NP (PRP we)) (VP (VB attack))))))", False, None),
        ("(VP (VP (VBD did) (RB not) (VP (VB wait))) (CC but) (VP (VB attack)))", False, None),
        ("(VP (CONJP (RB not) (RB only)) (VP (VB attack)))", False, None),
        ("(VP (VBD were) (RB not) (VP (VBN told) (VP (TO to) (VP (VB attack)))))", False, None),
        ("(VP (VBD chose) (RB not) (VP (TO to) (VP (VB attack))))", True, None),
        ("(VP (VBD saw) (NP (DT no) (NN attack)))", True, None),
        ("(VP (VB attack) (NP (NN nobody)))", True, None),
        ("(VP (VBD did) (RB not) (VP (VB launch) (NP (DT an) (NN attack))))", True, None),
        ("(VP (VBD were) (RB not) (NP (DT an) (NN attack)))", True, None),
    ],
)
def test_negation_and_modals(predicate, negated, modal):
    (frame,) = frames_of(
        labelled(f"(S (NP (PRP They)) {predicate})", ("attack", "Attack", None, {"Assailant": "They"}))
    )
    assert (frame.negated, frame.modal) == (negated, modal)


def test_an_object_without_a_role_outside_it_does_not_share_its_verbs_negation():
    tree = "(S (NP (PRP They)) (VP (VBD did) (RB not) (VP (VB condemn) (NP (DT the) (NN attack)))))"
    assert not frames_of(labelled(tree, ("attack", "Attack", None, {})))[0].negated


def test_a_claim_leads_to_its_speaker():
    said, attack = frames_of(CLAIM)
    assert (attack.parent.frame, attack.parent.role.name, said.parent) == (said, "Message", None)
    assert attack.parent.frame.get("Speaker").text == "Police"


def test_parents_never_form_a_circle():
    assert [frame.parent and frame.parent.frame.name for frame in frames_of(BUYING)] == [
        None,
        "Buildings",
        "Commerce_buy",
    ]


def test_heads_and_phrase_types():
    roles = [*frames_of(GIVING)[0].roles, frames_of(ARRIVAL)[0].get("Time"), frames_of(CLAIM)[0].get("Message")]
    assert [(role.head.text, role.lemma, role.phrase_type) for role in roles] == [
        ("chef", "chef", "NP"),
        ("soup", "soup", "NP"),
        ("guests", "guest", "PP"),
        ("Monday", "Monday", "PP"),
        ("attack", "attack", "SBAR"),
    ]
    (frame,) = frames_of(labelled("(NP (DT a) (JJ red) (NN house))", ("a", "Color", None, {"Entity": "red house"})))
    assert (frame.roles[0].head.text, frame.roles[0].phrase_type) == ("house", None)


def test_a_misspelt_role_is_an_error_and_a_missing_one_is_none():
    (frame,) = frames_of(GIVING)
    assert frame.get("Time") is frame.get("Buyer") is None
    with pytest.raises(KeyError, match="nearest: Donor"):
        frame.get("donnor")


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("Children", "NNS", "child"),
        ("found", "VBD", "find"),
        ("was", "VBD", "be"),
        ("zombies", "NN", "zombies"),
        ("quarries", "NNS", "quarry"),
        ("Jones", "NNP", "Jones"),
    ],
)
def test_lemmas(word, tag, lemma):
    assert lemma_of(word, tag) == lemma
