import json
from dataclasses import replace

import pytest
import spacy

import spacy_framesem
from spacy_framesem import FrameMatcher, lookup, read_results
from spacy_framesem.corpora.records import record_to_json, write_records
from spacy_framesem.errors import InputError

from ..examples import BUYING, CLAIM, RECORDS, described


@pytest.fixture
def results(tmp_path):
    write_records(tmp_path / "run.jsonl", [described(record, id=f"r{at}") for at, record in enumerate(RECORDS)])
    return tmp_path / "run.jsonl"


def matcher_of(*patterns):
    matcher = FrameMatcher()
    matcher.add("key", patterns)
    return matcher


@pytest.mark.parametrize(
    ("pattern", "targets"),
    [
        ({"FRAME": "Attack"}, ["attack"]),
        ({"FRAME": "Getting"}, []),
        ({"FRAME": "Getting", "INHERITED": True, "ROLES": {"Recipient": {"LEMMA": "Farmer"}}}, ["buy"]),
        ({"FRAME": {"IN": ["Attack", "Giving"]}, "NEGATED": False}, ["gave"]),
        ({"FRAME": {"REGEX": "^Commerce"}, "MODAL": {"IN": ["may", "might"]}}, ["buy"]),
        ({"MODAL": True}, ["buy"]),
        ({"ROLES": {"Theme": {"TEXT": {"REGEX": "^(his|the) "}}}}, ["gave up", "arrived"]),
        ({"ROLES": {"Theme": {"LOWER": {"NOT_IN": ["SOUP"]}}, "Time": {"OP": "!"}}}, ["gave up"]),
        ({"ROLES": {"Recipient": {"PHRASE_TYPE": "PP", "SCORE": {">=": 0.5}}, "Time": {"OP": "?"}}}, ["gave"]),
        ({"PARENT": {"FRAME": "Statement", "ROLE": "Message", "ROLES": {"Speaker": {"LEMMA": "police"}}}}, ["attack"]),
        ({"PARENT": {"FRAME": "Statement", "ROLE": "Speaker"}}, []),
        ({"FRAME": {"IN": ["Attack", "Statement"]}, "PARENT": None}, ["said"]),
        ({"LEXICAL_UNIT": "give up.v"}, ["gave up"]),
    ],
    ids=str,
)
def test_patterns_on_stored_results(results, pattern, targets):
    matcher = matcher_of(pattern)
    assert [match.frame.target.text for result in read_results(results) for match in matcher(result)] == targets


def test_roles_are_mapped_along_the_hierarchy_alike_on_docs_and_records(nlp):
    matcher = matcher_of({"FRAME": "Getting", "INHERITED": True, "NEGATED": False, "ROLES": {"Recipient": {}}})
    doc = nlp("Farmers may buy a house. Nobody bought the barn.")
    for parsed in (doc, doc[:6], record_to_json(described(BUYING))):
        (match,) = matcher(parsed)
        assert (match.key, match.frame.name, match.roles["Recipient"].name, match.roles["Recipient"].text) == (
            "key",
            "Commerce_buy",
            "Buyer",
            "Farmers",
        )


def test_alternatives_reach_the_matcher():
    frame = {"target": {"spans": [[0, 4]]}, "name": "Firing", "alternatives": [{"name": "Use_firearm", "score": 0.3}]}
    assert len(matcher_of({"ALTERNATIVE": "Use_firearm"})({"text": "Fire", "frames": [frame]})) == 1
    assert matcher_of({"ALTERNATIVE": "Attack"})({"text": "Fire", "frames": [frame]}) == []


def test_the_habits_of_spacys_matchers():
    matcher, calls = matcher_of({"FRAME": "Attack"}, {"NEGATED": True}), []
    matcher.add(
        "claims", [{"FRAME": "Statement"}], on_match=lambda _, parsed, at, matches: calls.append(matches[at].key)
    )
    assert [match.key for match in matcher(record_to_json(described(CLAIM)))] == ["claims", "key"]
    matcher.remove("key")
    assert (calls, len(matcher), "key" in matcher, matcher.frames) == (["claims"], 1, False, {"Statement"})


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ({"FRAME": "atack"}, "nearest: Attack"),
        ({"FRAME": "Attack", "ROLES": {"Asailant": {}}}, "nearest: Assailant"),
        ({"FRAME": "Attack", "ROLES": {"Victim": {"LEMA": "x"}}}, "nearest: LEMMA"),
        ({"PARENT": {"FRAME": "Statement", "ROLE": "Mesage"}}, "nearest: Message"),
        ({"LEXICAL_UNIT": "buy"}, "nearest: buy.v"),
        ({"FRAME": ["Attack"]}, "FRAME takes a string"),
        ({"NEGATED": "no"}, "True or False"),
        ({"FRAME": {"REGEX": "zzz"}}, "no frame fits"),
    ],
    ids=str,
)
def test_a_wrong_pattern_is_an_error_and_never_an_empty_result(pattern, cause):
    with pytest.raises(InputError, match=cause):
        matcher_of(pattern)


def test_entity_types_come_from_the_users_pipeline(framesem, nlp, results, tmp_path):
    pattern = {"FRAME": "Commerce_sell", "ROLES": {"Seller": {"ENT_TYPE": "ORG"}}}
    host = spacy.blank("en")
    host.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Acme"}])
    host.to_disk(tmp_path / "host")
    text = "Acme sold the mill. She sold the car."
    (record,) = framesem("parse", "--text", text, "--with", "host").records
    for parsed in (record, nlp(host(text))):
        assert [match.roles["Seller"].text for match in matcher_of(pattern)(parsed)] == ["Acme"]
    with pytest.raises(InputError, match="--with en_core_web_sm"):
        matcher_of(pattern)(nlp(text))
    outcome = framesem("search", results, "--pattern", json.dumps({"ROLES": {"Theme": {"ENT_TYPE": "ORG"}}}))
    assert outcome.code == 1 and "--with en_core_web_sm" in outcome.err


def test_search_keeps_only_the_matches(framesem, results, tmp_path):
    (record,) = framesem("search", results, "--frame", "Attack", "--role", "Victim=town", "--negated").records
    assert (record["id"], record["framesem_model"], len(record["frames"])) == ("r3", "en_test-1", 1)
    assert record["frames"][0]["parent"]["name"] == "Statement"
    with pytest.raises(InputError, match="filtered out"):
        matcher_of({"PARENT": True})(record)
    assert "nearest: Attack" in framesem("search", results, "--frame", "Atack").err


@pytest.mark.parametrize("trees", [True, False])
def test_results_pass_through_a_spacy_file_whole(framesem, tmp_path, trees):
    record = described(CLAIM, id="007")
    write_records(tmp_path / "run.jsonl", [record if trees else replace(record, predicted_trees=())])
    assert framesem("search", "run.jsonl", "-o", "run.spacy").code == 0
    assert framesem("search", "run.spacy").records == framesem("search", "run.jsonl").records


def test_parse_with_a_frame_skips_the_roles_of_other_sentences(framesem, nlp, monkeypatch):
    text = "She bought a car. Police said rebels attacked the town."
    (whole,) = framesem("parse", "--text", text).records
    roles, filled = nlp.get_pipe("frame_roles"), []
    real = roles.fill
    monkeypatch.setattr(roles, "fill", lambda parsed, placed: filled.extend(placed) or real(parsed, placed))
    ((frame,),) = [record["frames"] for record in framesem("parse", "--text", text, "--frame", "Attack").records]
    (expected,) = [frame for frame in whole["frames"] if frame["name"] == "Attack"]
    assert [frame["parent"], *(role["text"] for role in frame["roles"])] == [expected["parent"], "rebels", "the town"]
    assert "Commerce_buy" not in [placed.frame.name for placed in filled]


def test_the_table_of_matches(results):
    matcher = matcher_of({"FRAME": "Attack"})
    table = spacy_framesem.to_dataframe(match for result in read_results(results) for match in matcher(result))
    columns = ["id", "frame", "negated", "parent_frame", "parent_role", "role", "lemma"]
    assert table[columns].values.tolist() == [
        ["r3", "Attack", True, "Statement", "Message", "Assailant", "rebel"],
        ["r3", "Attack", True, "Statement", "Message", "Victim", "town"],
    ]


def test_lookup(framesem):
    assert "Commerce_buy" in [entry.name for entry in lookup("bought").evoked["buy.v"]]
    entry = lookup("commerce_buy").frame
    assert (list(entry.core_roles), entry.parents, entry.children) == (["Buyer", "Goods"], ["Getting"], ["Renting"])
    assert "purchase.v" in entry.lexical_units and "Seller" in entry.other_roles and "transaction" in entry.definition
    assert "Attack" in [entry.name for entry in lookup("physically attacks").mentioned]
    assert "Commerce_buy [Buyer, Goods]" in framesem("lexicon", "buy").out
    assert "nearest: Commerce_buy" in framesem("lexicon", "Comerce_buy").err
