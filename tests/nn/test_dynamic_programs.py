"""Each dynamic program against enumeration."""

import itertools
import random

import pytest
import torch

from spacy_framesem.nn import crf, semi_markov
from spacy_framesem.nn.cky import best_spans
from spacy_framesem.nn.layers import IMPOSSIBLE

seeds = pytest.mark.parametrize("seed", range(5))


def chain_scores(emissions, transitions):
    edge = emissions.shape[1]
    return {
        tags: sum(emissions[at, tag] for at, tag in enumerate(tags))
        + sum(transitions[pair] for pair in itertools.pairwise([edge, *tags, edge]))
        for tags in itertools.product(range(edge), repeat=len(emissions))
    }


def log_sum(scores):
    return torch.stack(list(scores)).logsumexp(0)


@seeds
@pytest.mark.parametrize("own_transitions", [False, True])
def test_linear_chain(seed, own_transitions):
    torch.manual_seed(seed)
    lengths = torch.tensor([4, 1, 3])
    emissions, transitions = torch.randn(3, 4, 3), torch.randn(3 if own_transitions else 1, 4, 4)
    allowed = torch.rand(3, 4, 3) < 0.4
    allowed[..., seed % 3] = True
    likelihood = crf.log_likelihood(emissions, transitions, lengths, allowed)
    best, marginals = crf.viterbi(emissions, transitions, lengths), crf.marginals(emissions, transitions, lengths)
    for row, length in enumerate(lengths.tolist()):
        scores = chain_scores(emissions[row, :length], transitions[row % len(transitions)])
        total = log_sum(scores.values())
        kept = (score for tags, score in scores.items() if all(allowed[row, at, tag] for at, tag in enumerate(tags)))
        torch.testing.assert_close(likelihood[row], log_sum(kept) - total)
        assert tuple(best[row, :length].tolist()) == max(scores, key=scores.get)
        for at, tag in itertools.product(range(length), range(3)):
            through = log_sum(score for tags, score in scores.items() if tags[at] == tag)
            torch.testing.assert_close(marginals[row, at, tag], (through - total).exp())


def span_sets(start, end):
    if start == end:
        return [()]
    here = [((start, last), *rest) for last in range(start, end) for rest in span_sets(last + 1, end)]
    return here + span_sets(start + 1, end)


@seeds
def test_semi_markov(seed):
    torch.manual_seed(seed)
    lengths = [5, 3]
    possible = torch.stack([(torch.arange(5) < length).expand(5, 5).triu() for length in lengths])
    scores = torch.randn(2, 5, 5).masked_fill(~possible, IMPOSSIBLE)
    partition, marginals = semi_markov.log_partition(scores), semi_markov.span_marginals(scores)
    for row, length in enumerate(lengths):
        sets = {spans: sum((scores[row][span] for span in spans), torch.zeros(())) for spans in span_sets(0, length)}
        torch.testing.assert_close(partition[row], log_sum(sets.values()))
        for span in itertools.combinations_with_replacement(range(length), 2):
            through = log_sum(score for spans, score in sets.items() if span in spans)
            torch.testing.assert_close(marginals[row][span], (through - partition[row]).exp())
        chosen = semi_markov.likeliest_spans(marginals, 0.1)[row].nonzero().tolist()
        assert tuple(map(tuple, chosen)) in sets


def binary_trees(first, last):
    if first == last:
        return [{(first, last)}]
    halves = ((binary_trees(first, cut), binary_trees(cut + 1, last)) for cut in range(first, last))
    return [{(first, last)} | left | right for lefts, rights in halves for left in lefts for right in rights]


@seeds
def test_cky(seed):
    torch.manual_seed(seed)
    lengths = random.Random(seed).sample(range(1, 8), 4)
    scores = torch.randn(4, max(lengths), max(lengths))
    found = best_spans(scores, torch.tensor(lengths)).tolist()
    for row, length in enumerate(lengths):
        best = max(binary_trees(0, length - 1), key=lambda tree: sum(scores[row][span] for span in tree))  # noqa: B023
        assert {(first, last) for sentence, first, last in found if sentence == row} == best
