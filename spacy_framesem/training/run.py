"""`spacy train`, with a progress bar, and able to go on from its last checkpoint."""

import json
import logging
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
import torch
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_evaluation_callback, create_train_batches, update_meta
from spacy.util import load_config, logger, registry, resolve_dot_names
from tqdm import tqdm

from ..errors import InputError
from .optimizer import AdamW, torch_shims
from .step import Stepper

BEST, LAST = "model-best", "model-last"
_PROGRESS_FILE = "progress.json"
_OPTIMIZER_FILE = "optimizer.safetensors"


def train(config_path: Path, output: Path, overrides: Mapping[str, Any], *, gpu_id: int, quiet: bool = False) -> None:
    """`quiet` leaves out the line of scores at each checkpoint."""
    config = load_config(config_path, overrides=dict(overrides))
    logger.addFilter(_is_warranted)
    nlp = init_nlp(config, use_gpu=gpu_id)
    settings = registry.resolve(nlp.config.interpolate()["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(
        nlp.config.interpolate(), [settings["train_corpus"], settings["dev_corpus"]]
    )
    optimizer, frozen = settings["optimizer"], settings["frozen_components"]
    if not isinstance(optimizer, AdamW):
        raise InputError(
            f"{config_path}: only spacy-framesem.AdamW.v1 can be resumed; use `spacy train` for other optimizers"
        )
    progress = {"config": json.loads(json.dumps(config)), "steps": 0, "best": -1.0, "best_step": 0, "finished": False}
    progress = _resume(output, nlp, optimizer, progress)
    if progress["finished"]:
        print(f"{output} is already trained. Delete it to start again.")
        return

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        if settings["before_update"]:
            settings["before_update"](nlp, {**info, "step": progress["steps"]})

    evaluate = create_evaluation_callback(nlp, dev_corpus, settings["score_weights"])
    batches = create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"])
    losses: Counter[str] = Counter()
    stepper = Stepper(nlp, settings, on_cpu=gpu_id < 0)

    def checkpoint() -> None:
        score, scores = evaluate()
        with nlp.select_pipes(disable=frozen):
            update_meta(settings, nlp, {"other_scores": scores, "losses": losses})
        shown = {
            name: scores[name]
            for name, weight in settings["score_weights"].items()
            if weight is not None and name in scores
        }
        figures = [f"{name} {100 * value:.2f}" for name, value in shown.items()]
        figures += [f"{name} loss {loss:.1f}" for name, loss in losses.items() if loss]
        if not quiet:
            tqdm.write(f"step {progress['steps']}: {'  '.join(figures)}")
        losses.clear()
        if score >= progress["best"]:
            progress.update(
                best_step=progress["steps"] if score > progress["best"] else progress["best_step"], best=score
            )
            with replaced(output / BEST) as folder:
                nlp.to_disk(folder)
        _save(output / LAST, nlp, optimizer, progress)

    remaining = islice(batches, progress["steps"], settings["max_steps"] or None)
    for epoch, batch in tqdm(
        remaining, initial=progress["steps"], total=settings["max_steps"] or None, unit="step", mininterval=2
    ):
        before_update(nlp, {"epoch": epoch})
        losses.update(stepper.step(batch))
        progress["steps"] += 1
        if progress["steps"] % settings["eval_frequency"] == 0:
            checkpoint()
            if 0 < settings["patience"] <= progress["steps"] - progress["best_step"]:
                break
    if progress["steps"] % settings["eval_frequency"]:
        checkpoint()
    srsly.write_json(output / LAST / _PROGRESS_FILE, {**progress, "finished": True})


def _is_warranted(record: logging.LogRecord) -> bool:
    """spaCy warns that a frozen encoder must annotate, but ours run whenever a head asks."""
    return not re.search("needs the component '(frame|tree)_encoder' which is frozen", record.getMessage())


def _save(path: Path, nlp: Language, optimizer: AdamW, progress: dict[str, Any]) -> None:
    moments = {
        f"{name}/{index}/{kind}": tensor.cpu()
        for name, shim in torch_shims(nlp).items()
        for index, state in optimizer.of(shim).state_dict()["state"].items()
        for kind, tensor in state.items()
    }
    with replaced(path) as folder:
        nlp.to_disk(folder)
        safetensors.torch.save_file(moments, folder / _OPTIMIZER_FILE)
        srsly.write_json(folder / _PROGRESS_FILE, progress)


def _resume(output: Path, nlp: Language, optimizer: AdamW, fresh: dict[str, Any]) -> dict[str, Any]:
    for name in (BEST, LAST):
        if not (output / name).exists() and _previous(output / name).exists():
            _previous(output / name).rename(output / name)
    path = output / LAST
    if not (path / _PROGRESS_FILE).exists():
        if (output / BEST).exists() and path.exists():
            raise InputError(f"{output} holds another run's pipelines. Delete it, or choose another folder.")
        return fresh
    progress = srsly.read_json(path / _PROGRESS_FILE)
    if progress["config"] != fresh["config"]:
        raise InputError(f"{output} holds a run with another config. Delete it, or choose another folder.")
    nlp.from_disk(path)
    optimizer.step = progress["steps"]
    moments = safetensors.torch.load_file(path / _OPTIMIZER_FILE)
    for name, shim in torch_shims(nlp).items():
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, tensor in moments.items():
            owner, index, kind = key.rsplit("/", 2)
            if owner == name:
                state.setdefault(int(index), {})[kind] = tensor
        optimizer.of(shim).load_state_dict({**optimizer.of(shim).state_dict(), "state": state})
    return progress


@contextmanager
def replaced(path: Path) -> Iterator[Path]:
    """A folder that takes the place of `path`, so that a kill at any moment leaves one whole version."""
    draft = path.with_name(f".{path.name}.part")
    for stale in (draft, _previous(path)):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    if path.exists():
        path.rename(_previous(path))
    draft.rename(path)
    shutil.rmtree(_previous(path), ignore_errors=True)


def _previous(path: Path) -> Path:
    return path.with_name(f".{path.name}.previous")
