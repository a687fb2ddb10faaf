"""A trained pipeline as it ships: in 8 bits, and with nothing in it about the machine that trained it."""

from collections.abc import Mapping
from pathlib import Path

import srsly
from spacy.language import Language

from ..nn.weights import quantized, weights_from_bytes, weights_to_bytes
from ..pipeline.base import WEIGHTS_FILE
from .optimizer import PLATEAU_KEY
from .run import replaced


def export(nlp: Language, output: Path, meta: Mapping[str, str]) -> None:
    """The scores are left out, as they were measured before the weights were rounded."""
    paths = nlp.config["paths"]
    paths.update({name: None for name, value in paths.items() if isinstance(value, str) and Path(value).exists()})
    # `nlp.resume_training()` reads this block without its variables, and `nlp.update` advances no schedule.
    optimizer = nlp.config["training"]["optimizer"]
    optimizer.update({key: 0 for key in ("warmup_steps", "total_steps") if key in optimizer})
    nlp.meta.update(meta)
    for key in ("performance", PLATEAU_KEY):
        nlp.meta.pop(key, None)
    with replaced(output) as folder:
        nlp.to_disk(folder)
        if not len(nlp.vocab.vectors):  # The strings are the training data's words, and nothing reads them.
            srsly.write_json(folder / "vocab" / "strings.json", [])
        for path in folder.rglob(WEIGHTS_FILE):
            path.write_bytes(weights_to_bytes(quantized(weights_from_bytes(path.read_bytes()))))
