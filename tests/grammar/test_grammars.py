import json
import math
import subprocess
import sys
from dataclasses import replace

import pytest
import spacy

from spacy_framesem.errors import InputError
from spacy_framesem.grammar import (
    Parser,
    Rule,
    Word,
    generate,
    grammar_from_text,
    read_grammar,
    train_grammar,
    write_grammar,
)
from spacy_framesem.trees import read_trees, write_tree

from ..examples import GIVING, RECORDS, outline
from ..pipeline.test_tree_sources import with_heads

TREES = [record.trees[0] for record in RECORDS]
KINDS = [{}, {"markov": 1}, {"parent": True}, {"lexicalized": True}]


def test_nltks_notation():
    grammar = grammar_from_text(
        "# A comment\n%start N'\nS->N' 'ran'[.5]|\"can't\" [5e-1]  # Another\r\nN' → Proper-Noun \\\n 'too' [1]\n  | ‘#’ [0]"
    )
    assert grammar.start == "N'"
    assert grammar.rules == {
        Rule("S", ("N'", Word("ran"))): 0.5,
        Rule("S", (Word("can't"),)): 0.5,
        Rule("N'", ("Proper-Noun", Word("too"))): 1,
        Rule("N'", (Word("#"),)): 0,
    }
    assert list(grammar_from_text("S -> 'a' | 'b' | S S | 'a' 'b'").rules.values()) == [0.25] * 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S -> 'a'\nNP VP", "line 2: expected a rule"),
        ("S -> 'a", "line 1: cannot read"),
        ("S -> A -> B", "second arrow"),
        ("S -> 'a' |", "nothing on its right"),
        ("S -> 'a' [0,5]", "not a number"),
        ("S -> 'a' [1] | 'b'", "every rule a weight"),
        ("S -> 'a' [.5] | 'a' [.5]", "given twice"),
        ("%start T\nS -> 'a'", "T has no rule"),
        ("", "no rule"),
        ('{"framesem_grammar": 2}', "upgrade"),
        ('{"framesem_grammar": 1, "rul', "damaged"),
    ],
)
def test_a_bad_grammar_gets_its_file_and_cause(tmp_path, text, cause):
    (tmp_path / "g").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"g: .*{cause}"):
        read_grammar(tmp_path / "g")


def test_weights_are_used_as_written_with_a_warning(tmp_path):
    (tmp_path / "g").write_text("S -> 'a' [0.2] | 'b' [0.6]", encoding="utf-8")
    with pytest.warns(UserWarning, match="the weights of S sum to 0.8"):
        assert Parser(read_grammar(tmp_path / "g")).best("a").probability == pytest.approx(0.2)
    assert Parser(read_grammar(tmp_path / "g", normalize=True)).best("a").probability == pytest.approx(0.25)


def test_relative_frequencies():
    rules = train_grammar(TREES, smooth=False).rules
    assert rules[Rule("S", ("NP", "VP", "."))] == 4 / 6
    assert rules[Rule("VBD", (Word("gave"),))] == 2 / 5
    assert train_grammar(TREES, parent=True).rules[Rule("NP^PP", ("DT", "NNS"))] == pytest.approx(1 / 3)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_treebanks_grammar(kind, tmp_path):
    trained = train_grammar(TREES, **kind)
    write_grammar(tmp_path / "g", trained)
    assert read_grammar(tmp_path / "g") == trained
    assert trained.complaints() == []
    parser = Parser(trained)
    best = parser.best(GIVING.text)
    assert best.tree == TREES[0]
    assert parser.tree_log_probability(best.tree) == pytest.approx(best.log_probability)
    assert parser.sentence_log_probability(GIVING.text) >= best.log_probability - 1e-9
    assert parser.best("The chef gave zorp to the blicks .").tree.phrases == TREES[0].phrases
    for words in ([".", ".", "to"], ["to", "the"] * 300):
        tree, log_probability = parser.best(words)
        assert (tree.words, log_probability) == (tuple(words), -math.inf)
        assert next(read_trees(write_tree(tree))) == tree
    sample = generate(trained, 50)
    assert not sample.abandoned and {word for s in sample.sentences for word in s.split()} <= {
        w for t in TREES for w in t.words
    }


def test_only_head_words_tell_where_a_phrase_attaches():
    high, low = read_trees(
        "(S (NP (NN we)) (VP (VBD sent) (NP (NNS men)) (PP (IN into) (NP (NN town)))))"
        "(S (NP (NN we)) (VP (VBD met) (NP (NP (NNS men)) (PP (IN into) (NP (NN town))))))"
    )
    plain, lexicalized = (Parser(train_grammar([high, low] * 20, **kind)) for kind in ({}, {"lexicalized": True}))
    assert [lexicalized.best(tree.words).tree for tree in (high, low)] == [high, low]
    assert plain.best(high.words).tree.phrases == plain.best(low.words).tree.phrases


def test_a_grammar_feeds_the_frame_components_and_is_saved_with_them(tmp_path):
    write_grammar(tmp_path / "g", train_grammar(TREES, parent=True))
    nlp = spacy.blank("en")
    nlp.add_pipe("pcfg_parser", config={"grammar": str(tmp_path / "g")})
    doc = with_heads(nlp)(GIVING.text + "\n")
    assert next(doc.sents)._.labels == ("S",) and "Giving" in [frame.name for frame in doc._.frames]
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "g").unlink()
    assert outline(spacy.load(tmp_path / "saved")(doc.text)) == outline(doc)
    for text in ["", " \n", "\u200b a \u200b", "q7" * 2000, "we ate and " * 60, "(a) [b"]:
        assert nlp(text).text == text


def test_a_grammar_by_hand_says_when_it_has_no_tree(framesem, tmp_path):
    (tmp_path / "g").write_text("S -> N 'bark'\nN -> 'dogs'", encoding="utf-8")
    (tmp_path / "in.txt").write_text("cats bark\ndogs bark\n", encoding="utf-8")
    outcome = framesem("trees", "in.txt", "--tokenized", "--grammar", "g")
    assert (outcome.code, outcome.out) == (1, "(TOP)\n(TOP (S (N dogs) ('bark' bark)))\n")
    assert "in.txt: line 1: no parse: the grammar lacks 'cats'" in outcome.err


def test_parseval_names_the_first_sentence_that_differs(framesem, tmp_path):
    other = replace(TREES[1], words=("A", "crook", *TREES[1].words[2:]))
    files = {
        "gold": TREES,
        "other": [TREES[0], other],
        "short": TREES[:2],
        "failed": [*TREES[:4], next(read_trees("(())"))],
    }
    for name, trees in files.items():
        (tmp_path / name).write_text("\n".join(map(write_tree, trees)), encoding="utf-8")
    assert (
        "other: sentence 2 (A thief gave his knife up .): word 2 is 'thief'"
        in framesem("parseval", "gold", "other").err
    )
    assert "sentence 3: the predicted file has ended" in framesem("parseval", "gold", "short").err
    report = " ".join(framesem("parseval", "gold", "failed", "--beta", 2, "--by-label").out.split())
    assert "F2 All 25 32 25 100.00 78.12 81.70" in report and "PP 1 3 1" in report and "Complete match 80.00" in report


@pytest.mark.parametrize(
    "command",
    [["--help"], ["lexicon", "buy"], ["grammar", "parse", "g", "--text", "a"], ["search", "r.jsonl"]],
    ids=str,
)
def test_commands_without_a_model_import_neither_torch_nor_spacy(tmp_path, command):
    (tmp_path / "g").write_text("S -> 'a'", encoding="utf-8")
    (tmp_path / "r.jsonl").write_text(json.dumps({"text": "a", "frames": []}), encoding="utf-8")
    program = "import sys; sys.modules.update(torch=None, spacy=None); from spacy_framesem.cli import main; main()"
    assert subprocess.run(
        [sys.executable, "-c", program, *command], cwd=tmp_path, stdout=subprocess.PIPE, check=True
    ).stdout
