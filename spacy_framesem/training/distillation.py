"""A shallower encoder, trained to give the word vectors of a pipeline's own, so that the same heads can read it."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.util import minibatch
from torch import Tensor, nn
from tqdm import tqdm

from ..batch.parser import made_by
from ..errors import InputError
from ..nn.encoders import Pieces, TransformerEncoder
from ..nn.precision import mixed_precision
from ..pipeline.bridge import on_device, shim_of
from ..pipeline.encoder import FrameEncoder
from ..pipeline.sources import describe_config
from ..tokens.words import Words

LEARN_RATE = 1.6e-4  # For steps of a thousand words. It grows with the root of their size.
WARM_UP_SHARE = 0.04
TEXTS_AT_ONCE = 250_000
# Rare pieces are often swapped for like ones, so that the student meets the whole vocabulary in sound sentences.
RARE_SHARE = 2e-4
SWAP_CHANCE = 0.35
NEIGHBOURS = 48


def distill(nlp: Language, texts: Iterable[str], *, layers: int, passes: float) -> None:
    """Replace the pipeline's encoder."""
    encoder: Any = next(map(nlp.get_pipe, made_by(nlp, FrameEncoder.factory)), None)
    if not encoder or not isinstance(encoder.module, TransformerEncoder):
        raise InputError("only a pipeline whose frame_encoder is a transformer can be distilled")
    student = _thinned(encoder.module, layers)
    if not (groups := _groups(encoder, map(nlp.make_doc, texts))):
        raise InputError("there is no text to learn from")
    _imitate(student, shim_of(encoder.model), groups, passes)
    encoder.build(**{**encoder.cfg["sizes"], "config": describe_config(student.transformer)})
    encoder.module.load_state_dict(student.state_dict())


def _thinned(teacher: TransformerEncoder, layers: int) -> TransformerEncoder:
    """A copy that keeps the first layer, the last, and others at even steps between them."""
    student = copy.deepcopy(teacher).eval()  # Dropout would only blur the copy.
    config = student.transformer.config
    depth = config.num_hidden_layers
    if not 0 < layers < depth:
        raise InputError(f"the encoder has {depth} layers, so the new one must have from 1 to {depth - 1}")
    stack = next((part for part in student.modules() if isinstance(part, nn.ModuleList) and len(part) == depth), None)
    if stack is None or getattr(config, "layer_types", None):
        raise InputError(f"a {config.model_type} encoder cannot be distilled, as it is not one stack of like layers")
    kept = torch.linspace(0, depth - 1, layers).round().tolist()
    for layer in reversed(range(depth)):
        if layer not in kept:
            del stack[layer]
    config.num_hidden_layers = layers
    return student


def _groups(encoder: FrameEncoder, docs: Iterable[Any]) -> list[Pieces]:
    """The sentences in groups of one length, each with its own numbering of words."""
    groups = []
    for some in minibatch(docs, TEXTS_AT_ONCE):
        if (words := Words.of(some)).texts:
            groups += on_device(encoder.featurizer.inputs(words, False)[0], shim_of(encoder.model).device)
    return [group._replace(words=torch.arange(len(group.words), device=group.ids.device)) for group in groups]


def _imitate(student: TransformerEncoder, teacher: Any, groups: Sequence[Pieces], passes: float) -> None:
    sizes = torch.tensor([len(group.words) for group in groups], dtype=torch.float)
    words_a_step = float(sizes.square().sum() / sizes.sum())
    steps = max(1, round(passes * float(sizes.sum()) / words_a_step))
    weights = [weight for weight in student.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, LEARN_RATE * (words_a_step / 1000) ** 0.5, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP_SHARE * steps), 1 - step / steps)
    )
    swaps = _swaps(student.transformer.get_input_embeddings().weight.detach(), groups)
    progress = tqdm(sizes.multinomial(steps, replacement=True).tolist(), unit="step", mininterval=2)
    for step, drawn in enumerate(progress):
        ids = groups[drawn].ids
        swapped = swaps[ids, torch.randint_like(ids, swaps.shape[1])]
        inputs = [groups[drawn]._replace(ids=swapped.where(torch.rand_like(ids.float()) < SWAP_CHANCE, ids))]
        wanted = teacher.predict([inputs]).float()
        with mixed_precision(ids.device):
            loss = nn.functional.mse_loss(student(inputs), wanted)
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 100 == 0:
            progress.set_postfix(error=f"{loss.item() / wanted.var(0).mean().item():.1%}", refresh=False)


def _swaps(table: Tensor, groups: Sequence[Pieces]) -> Tensor:
    """[pieces, NEIGHBOURS]: the rare pieces that are nearest to a rare one, and for a common one only itself."""
    counts = torch.cat([group.ids.flatten() for group in groups]).bincount(minlength=len(table))
    rare = (counts <= RARE_SHARE * counts.sum()).nonzero().squeeze(1)
    width = max(1, min(NEIGHBOURS, len(rare)))
    swaps = torch.arange(len(table), device=table.device)[:, None].repeat(1, width)
    vectors = nn.functional.normalize(table[rare] - table.mean(0))
    if len(rare):
        swaps[rare] = torch.cat([rare[(some @ vectors.T).topk(width).indices] for some in vectors.split(1024)])
    return swaps
