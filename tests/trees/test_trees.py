from functools import partial

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_framesem.corpora.treebank import load_trees
from spacy_framesem.errors import InputError
from spacy_framesem.trees import from_nltk, read_trees, to_nltk, transforms, write_tree
from spacy_framesem.trees.outline import Outline

from ..examples import GIVING

leaves = st.builds(
    lambda tag, word: nltk.Tree(tag, [word]),
    st.sampled_from(["NN", "IN", "-LRB-"]),
    st.sampled_from(["a", "(", "é~", "^"]),
)
nested = st.recursive(
    leaves,
    lambda below: st.builds(nltk.Tree, st.sampled_from(["S", "NP", "VP"]), st.lists(below, min_size=1, max_size=4)),
    max_leaves=12,
)
trees = st.lists(nested, min_size=1, max_size=3).map(lambda tops: from_nltk(nltk.Tree("TOP", tops)))
TRANSFORMS = [
    *((partial(transforms.binarize, order=order), transforms.debinarize) for order in (None, 0, 1)),
    (transforms.collapse_unaries, transforms.expand_unaries),
    (partial(transforms.annotate_parents, tags={"IN"}), transforms.strip_parents),
    (transforms.annotate_heads, transforms.strip_heads),
    (to_nltk, from_nltk),
    (write_tree, lambda text: next(read_trees(text))),
]


@pytest.mark.parametrize(("forward", "backward"), TRANSFORMS)
@given(trees)
def test_each_transform_is_reversible(forward, backward, tree):
    assert backward(forward(tree)) == tree


@given(trees)
def test_a_binarised_tree_is_binary(tree):
    assert max(len(children) for _, children in Outline(transforms.binarize(tree)).expansions()) <= 2


def test_what_the_transforms_write():
    (tree,) = GIVING.trees

    def labels(transformed):
        return " ".join(phrase.label for phrase in transformed.phrases)

    assert labels(transforms.annotate_heads(tree)) == "S~gave NP~chef VP~gave NP~soup PP~to NP~guests"
    assert (
        labels(transforms.annotate_parents(transforms.binarize(tree, 1)))
        == "S^TOP NP^S @S|NP^TOP VP^S @VP|VBD^S NP^VP PP^VP NP^PP"
    )
    with pytest.raises(InputError, match="could not be undone"):
        transforms.annotate_parents(transforms.annotate_parents(tree))


def test_a_treebank_as_it_really_comes(tmp_path):
    text = "\ufeff( (S \r\n  (NP-SBJ-1 (-NONE- *T*-2))\r\n\t(VP (VB go) (-LRB- -LRB-)\r\n (ADVP|PRT (RB up))) ))((NP (NN x)))"
    (tmp_path / "any.txt").write_bytes(text.encode())
    assert list(map(write_tree, load_trees(tmp_path / "any.txt"))) == [
        "(TOP (S (VP (VB go) (-LRB- -LRB-) (ADVP (RB up)))))",
        "(TOP (NP (NN x)))",
    ]
    raw = load_trees(tmp_path / "any.txt", raw=True)[0]
    assert raw.words == ("*T*-2", "go", "(", "up") and raw.phrases[1].label == "NP-SBJ-1"


def test_a_bare_bracket_inside_a_tree_is_no_phrase(tmp_path):
    (tmp_path / "quoted.mrg").write_text("( (S (VB Say)\n  ( (NP (NN this)))))", encoding="utf-8")
    assert [phrase.label for phrase in load_trees(tmp_path / "quoted.mrg")[0].phrases] == ["S", "NP"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(S (NN a))\n(S (NN b)\n", "line 2: the tree that starts here lacks 1"),
        ("( (S (NN a))\n( (S (NN b)))", "line 1: the tree that starts here lacks a closing bracket"),
        ("(S (NN a)))", r"line 1: unexpected '\)'"),
        ("\n\n(S (NN a b))", "line 3: unexpected 'a'"),
        ("(S " * 1_000_000, "line 1: .* nested over 500 deep"),
    ],
    ids=range(5),
)
def test_a_malformed_tree_gets_its_file_and_line(tmp_path, text, cause):
    (tmp_path / "bad.mrg").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"bad.mrg: {cause}"):
        load_trees(tmp_path)
