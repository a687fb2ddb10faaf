"""A few model-labelled sentences, and a short way to write more."""

from spacy_framesem.corpora.records import Record
from spacy_framesem.frames.frame import Frame, Role
from spacy_framesem.frames.lexicon import embedded_lexicon
from spacy_framesem.results.context import Conventions, ParsedText
from spacy_framesem.trees.brackets import read_trees
from spacy_framesem.trees.places import find_words


def spans(text, words):
    """The place of each piece of "gave|up" in the text."""
    starts = [f" {text} ".index(f" {piece} ") for piece in words.split("|")]
    return tuple((start, start + len(piece)) for start, piece in zip(starts, words.split("|"), strict=True))


def labelled(brackets, *frames):
    """A record from a tree and, for each frame, its target, name, lexical unit and roles."""
    (tree,) = read_trees(brackets)
    text = " ".join(tree.words)

    def frame(target, name, unit, roles):
        found = (
            Role(role, spans(text, words), embedded_lexicon().is_core(name, role)) for role, words in roles.items()
        )
        return Frame(spans(text, target), name, unit, tuple(sorted(found, key=lambda role: role.spans)))

    ordered = tuple(sorted(frame(*parts) for parts in frames))
    return Record(text, ordered, complete=True, trees=(tree,), predicted_trees=(tree,))


def described(record, **extra):
    """The record as `framesem parse --trees` would write it."""
    (tree,) = record.trees
    starts, ends = zip(*find_words([tree], record.text), strict=True)
    frames = ParsedText(tree, starts, ends, [0, len(starts)], Conventions()).described(record.frames)
    return Record(record.text, tuple(frames), predicted_trees=(tree,), model="en_test-1", extra=extra)


GIVING = labelled(
    "(S (NP (DT The) (NN chef)) (VP (VBD gave) (NP (NN soup)) (PP (TO to) (NP (DT the) (NNS guests)))) (. .))",
    ("gave", "Giving", "give.v", {"Donor": "The chef", "Theme": "soup", "Recipient": "to the guests"}),
)
SURRENDER = labelled(
    "(S (NP (DT A) (NN thief)) (VP (VBD gave) (NP (PRP$ his) (NN knife)) (PRT (RP up))) (. .))",
    ("gave|up", "Surrendering_possession", "give up.v", {"Surrenderer": "A thief", "Theme": "his knife"}),
    ("knife", "Weapon", "knife.n", {"Weapon": "knife"}),
)
BUYING = labelled(
    "(S (NP (NNS Farmers)) (VP (MD may) (VP (VB buy) (NP (DT a) (JJ red) (NN house)))) (. .))",
    ("buy", "Commerce_buy", "buy.v", {"Buyer": "Farmers", "Goods": "a red house"}),
    ("red", "Color", "red.a", {"Color": "red", "Entity": "house"}),
    ("house", "Buildings", "house.n", {"Descriptor": "red", "Building": "house"}),
)
CLAIM = labelled(
    "(S (NP (NNS Police)) (VP (VBD said) (SBAR (S (NP (NNS rebels)) (VP (VBD did) (RB not) "
    "(VP (VB attack) (NP (DT the) (NN town))))))) (. .))",
    ("said", "Statement", "say.v", {"Speaker": "Police", "Message": "rebels did not attack the town"}),
    ("attack", "Attack", "attack.v", {"Assailant": "rebels", "Victim": "the town"}),
)
ARRIVAL = labelled(
    "(S (PP (IN On) (NP (NNP Monday))) (NP (DT the) (NN train)) (VP (VBD arrived) (PP (IN at) (NP (CD six)))) (. .))",
    ("arrived", "Arriving", "arrive.v", {"Time": "On Monday|at six", "Theme": "the train"}),
)
RECORDS = [GIVING, SURRENDER, BUYING, CLAIM, ARRIVAL]


def outline(doc):
    """All that a Doc's frames say, apart from their scores."""
    return [(f.name, f.target.offsets, [(role.name, role.text) for role in f.roles]) for f in doc._.frames]
