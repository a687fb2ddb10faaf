import random
from dataclasses import replace

import pytest

from spacy_framesem.corpora.records import write_records
from spacy_framesem.errors import InputError
from spacy_framesem.frames.frame import Frame, Role
from spacy_framesem.frames.lexicon import Lexicon
from spacy_framesem.scoring.calibration import calibration_error, fit_scaling, rescaled
from spacy_framesem.scoring.counts import Counts
from spacy_framesem.scoring.frames import Pair, end_to_end_counts, semeval_counts, target_counts
from spacy_framesem.scoring.parseval import Parseval
from spacy_framesem.trees.brackets import read_trees

from ..examples import CLAIM, GIVING

LEXICON = Lexicon(
    {
        "Go": {"Mover": "Core", "Path": "Core", "Time": "Peripheral", "Aim": "Core-Unexpressed"},
        "Run": {"Mover": "Core"},
    },
    {},
    {},
)
TEXT = "a b c d e f"


def frame(name, word, **roles):
    def places(words):
        return tuple((2 * at, 2 * at + 1) for at in words)

    return Frame(places([word]), name, roles=tuple(Role(role, places(words)) for role, words in roles.items()))


def points(gold, predicted, with_frames=False):
    return semeval_counts([Pair(TEXT, gold, predicted)], LEXICON, with_frames=with_frames)


def test_only_a_core_role_is_worth_a_whole_point():
    gold = [frame("Go", 1, Mover=[0], Time=[2], Aim=[3])]
    assert points(gold, [frame("Go", 1, Mover=[0], Time=[4])]) == Counts(matched=1, predicted=1.5, gold=2)
    assert points(gold, gold, with_frames=True) == Counts(3, 3, 3)
    assert end_to_end_counts([Pair(TEXT, gold, gold)]) == Counts(3, 3, 3)


def test_a_role_scores_only_under_the_right_frame():
    assert points([frame("Go", 1, Mover=[0])], [frame("Run", 1, Mover=[0])]) == Counts(0, 1, 1)


def test_pieces_stand_or_fall_together_except_those_of_path():
    assert points([frame("Go", 1, Mover=[0, 3])], [frame("Go", 1, Mover=[0])]) == Counts(0, 1, 1)
    assert points([frame("Go", 1, Path=[0, 3])], [frame("Go", 1, Path=[0])]) == Counts(1, 1, 2)


def test_a_sentence_without_gold_points_is_skipped():
    assert points([frame("Go", 1)], [frame("Go", 1, Mover=[0])]) == Counts()
    assert target_counts([Pair(TEXT, [], [frame("Go", 1)])]) == Counts()


def test_the_roles_of_a_displaced_frame_count_but_cannot_match():
    both = [frame("Run", 1, Mover=[0]), frame("Go", 1, Time=[2])]
    assert points(both, both, with_frames=True) == Counts(1.5, 2.5, 2.5)


def test_parseval_follows_evalb():
    gold, predicted = read_trees(
        "(TOP (S (NP (DT a) (NN b)) (VP (VB c) (PRT (RP d)) (NP (NN e))) (. .)))"
        "(TOP (S (NP (DT a)) (X (VB b) (VB c)) (ADVP (RP d)) (NP (NN e) (. .))))"
    )
    scores = Parseval()
    scores.add(gold, predicted)
    assert (scores.brackets, scores.crossing, scores.complete) == (Counts(matched=3, predicted=5, gold=5), 1, 0)
    assert (scores.right_tags, scores.words) == (4, 5)
    with pytest.raises(InputError, match="words"):
        scores.add(gold, GIVING.trees[0])


def test_scaling_mends_scores_that_are_too_sure():
    generator = random.Random(0)
    truths = [generator.random() for _ in range(5000)]
    judged = [(rescaled(truth, 2.5, 1), generator.random() < truth) for truth in truths]
    slope, shift = fit_scaling(judged)
    assert calibration_error(judged) > 0.1
    assert calibration_error((rescaled(score, slope, shift), right) for score, right in judged) < 0.03


def test_evaluate_compares_two_files(framesem, tmp_path):
    write_records(tmp_path / "gold.jsonl", [GIVING, CLAIM])
    write_records(tmp_path / "found.jsonl", [GIVING, replace(CLAIM, frames=CLAIM.frames[:1])])
    write_records(tmp_path / "other.jsonl", [CLAIM, GIVING])
    assert "Targets 100.00 66.67 80.00" in " ".join(
        framesem("evaluate", "gold.jsonl", "--predicted", "found.jsonl").out.split()
    )
    assert (
        "other.jsonl: line 1: not the text of" in framesem("evaluate", "gold.jsonl", "--predicted", "other.jsonl").err
    )
