"""`spacy train` with all four heads, beside a bare PyTorch loop over the encoder alone on the same batches.

python benchmarks/training_speed.py configs/polish.cfg --paths.model spacy_framesem
"""

import sys
import time
from unittest.mock import patch

import torch
from spacy.cli._util import parse_config_overrides
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from spacy_framesem.nn.precision import mixed_precision

STEPS, UNTIMED = 12, 2


def through_spacy(nlp):
    """The seconds that the timed steps take, and the encoder's inputs in each step."""
    clock, batches = [], [[]]
    encoder = nlp.get_pipe("frame_encoder")
    encoder.module.register_forward_pre_hook(lambda module, inputs: batches[-1].extend(inputs[0]))
    finish_update = encoder.finish_update

    def finished(optimizer):
        finish_update(optimizer)
        clock.append(time.perf_counter())
        batches.append([])

    with patch.object(encoder, "finish_update", finished), patch.object(nlp, "evaluate", lambda examples: {}):
        train(nlp)
    return clock[STEPS - 1] - clock[UNTIMED - 1], batches[:STEPS]


def bare(model, batches):
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    clock = []
    for groups in batches:
        for pieces in groups:
            with mixed_precision(model.device):
                states = model(input_ids=pieces.ids, attention_mask=pieces.mask).last_hidden_state
            states.float().square().mean().backward()
        optimizer.step()
        optimizer.zero_grad()
        clock.append(time.perf_counter())
    return clock[-1] - clock[UNTIMED - 1]


def main():
    config = load_config(sys.argv[1], overrides={**parse_config_overrides(sys.argv[2:]), "training.max_steps": STEPS})
    nlp = init_nlp(config)
    ours, batches = through_spacy(nlp)
    theirs = bare(nlp.get_pipe("frame_encoder").module.transformer, batches)
    pieces = sum(int(group.mask.sum()) for groups in batches[UNTIMED:] for group in groups)
    print(
        f"Word pieces a second: spacy train {pieces / ours:,.0f}, bare {pieces / theirs:,.0f}, ratio {theirs / ours:.2f}"
    )


if __name__ == "__main__":
    main()
