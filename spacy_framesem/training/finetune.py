"""Teach a trained pipeline new frames and roles, or a new domain."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_config, registry

from ..batch.job import model_folder
from ..batch.parser import load_pipeline
from ..batch.trees import parse_trees
from ..corpora.inventory import read_inventory
from ..corpora.records import Record, write_records
from ..corpora.splits import fingerprint
from ..errors import InputError
from ..frames.extension import merged, with_annotations
from ..frames.frame import Frame
from ..frames.lexicon import LEXICON_FILE, Lexicon
from ..pipeline.frame_head import FrameHead
from ..tokens.passage import DocPassage
from ..tokens.records import example_of_record
from . import run
from .checks import checked_sets
from .export import export

HELD_OUT = 5  # One text in this many.
REHEARSED = 1500
_TEMPLATE = Path(__file__).with_name("finetune.cfg")
_WORDS_A_STEP, _EPOCHS = 150, 25
_LEAST_STEPS, _MOST_STEPS = 150, 4000

Scores = dict[str, Any]


@dataclass(frozen=True)
class Finetuned:
    """complete: whether every held-out record marks all of its targets, so that precision means something."""

    new_frames: list[str]
    trained_on: int
    held_out: int
    complete: bool
    before: Scores
    after: Scores


@registry.callbacks("spacy-framesem.extend_lexicon.v1")
def extend_lexicon(lexicon: str) -> Callable[[Language], Language]:
    """For [initialize.after_init]: the sourced frame components gain the inventory at this path, and keep their own."""

    def after_init(nlp: Language) -> Language:
        added = read_inventory(Path(lexicon), nlp.lang or "")
        for head in _heads(nlp):
            head.extend(merged(head.lexicon, added))
        return nlp

    return after_init


def finetune(
    data: Sequence[Path],
    output: Path,
    work: Path,
    *,
    frames: Path | None = None,
    model: str | None = None,
    steps: int | None = None,
    gpu_id: int = -1,
) -> Finetuned:
    """data: the training file, and perhaps one that is held out. work: a folder for the config and what it reads."""
    nlp = load_pipeline(model, gpu_id)
    if not _heads(nlp):
        raise InputError(f"{model}: the pipeline has no frame component that can be trained")
    own = _heads(nlp)[0].lexicon
    known = merged(own, read_inventory(frames, nlp.lang or "")) if frames else own
    sets = [list(parse_trees(nlp, records)) for records in checked_sets(nlp, data, known, new_frames=not frames)]
    train, dev = sets if len(sets) > 1 else _split(sets[0])
    # Held-out words stay out of the lexicon, or they would flatter the scores.
    lexicon = with_annotations(known, _annotations(train))
    lexicon = replace(lexicon, roles=with_annotations(lexicon, _annotations(dev)).roles)

    before = _scores(nlp, dev)
    for part, records in {"train": train, "rehearsal": _rehearsal(nlp, own) or train, "dev": dev}.items():
        write_records(work / f"{part}.jsonl", records)
    (work / LEXICON_FILE).write_bytes(lexicon.to_bytes())
    words = sum(len(record.text.split()) for record in train)
    steps = steps or min(max(_EPOCHS * words // _WORDS_A_STEP, _LEAST_STEPS), _MOST_STEPS)
    _write_config(work / "config.cfg", nlp, {"model": model_folder(model), "data": work}, steps)

    run.train(work / "config.cfg", work, {}, gpu_id=gpu_id, quiet=True)
    name = re.sub(r"\W", "_", output.resolve().name, flags=re.ASCII).lower()
    export(load_pipeline(str(work / run.LAST)), output, {"name": name, "version": "0.0.0"})
    new = [frame for frame in lexicon.roles if frame not in own.roles]
    after = _scores(load_pipeline(str(output), gpu_id), dev)
    return Finetuned(new, len(train), len(dev), all(record.complete for record in dev), before, after)


def _heads(nlp: Language) -> list[FrameHead]:
    return [pipe for _, pipe in nlp.components if isinstance(pipe, FrameHead)]


def _annotations(records: Sequence[Record]) -> Iterator[tuple[str, Frame]]:
    return ((record.text, frame) for record in records for frame in record.frames or ())


def _split(records: Sequence[Record]) -> list[list[Record]]:
    """Copies of a text stay together, and each frame is held out about equally."""
    first_frames = {fingerprint(r.text): r.frames[0].name or "" for r in records if r.frames}
    texts = random.Random(0).sample(sorted(first_frames), len(first_frames))
    held = set(sorted(texts, key=first_frames.__getitem__)[HELD_OUT - 1 :: HELD_OUT])
    if not held:
        raise InputError(f"one text in {HELD_OUT} is held out, so give {HELD_OUT} with frames at least, or give --dev")
    return [[record for record in records if (fingerprint(record.text) in held) == side] for side in (False, True)]


def _rehearsal(nlp: Language, lexicon: Lexicon) -> list[Record]:
    """The pipeline's own parses of the only text that travels with it: its lexicon's definitions.

    The pipeline loses its tuned thresholds here. Learning from what they have cut would apply them twice.
    """
    for head in _heads(nlp):
        head.cfg = {"sizes": head.cfg["sizes"]}
    texts = [*lexicon.definitions.values(), *(t for roles in lexicon.role_definitions.values() for t in roles.values())]
    sentences = {sentence for text in texts for sentence in re.split(r"(?<=[.?!])\s+", text)}
    fitting = sorted(sentence for sentence in sentences if 5 <= len(sentence.split()) <= 25 and "_" not in sentence)
    docs = nlp.pipe(random.Random(0).sample(fitting, min(REHEARSED, len(fitting))))
    return [replace(DocPassage.of(doc).to_record(), complete=True) for doc in docs]


def _write_config(path: Path, nlp: Language, paths: dict[str, Path], steps: int) -> None:
    """Only the three heads learn."""
    config = load_config(_TEMPLATE)
    config["paths"] = {name: str(place.resolve()) for name, place in paths.items()}
    config["nlp"] = {"lang": nlp.lang, "pipeline": nlp.pipe_names, "tokenizer": nlp.config["nlp"]["tokenizer"]}
    config["components"] = {name: {"source": "${paths.model}"} for name in nlp.pipe_names}
    frozen = [name for name in nlp.pipe_names if name not in {head.name for head in _heads(nlp)}]
    config["training"].update(max_steps=steps, frozen_components=frozen)
    config.to_disk(path, interpolate=False)


def _scores(nlp: Language, records: Sequence[Record]) -> Scores:
    return nlp.evaluate([example_of_record(nlp, record) for record in records])
