"""Frame-semantic parsing for spaCy: who did what to whom, in FrameNet's terms."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

    from .batch.cluster import BatchParser
    from .batch.items import render, to_dataframe
    from .results.lookup import lookup
    from .results.matcher import FrameMatcher
    from .results.stored import read_results

__all__ = [
    "EMBEDDED_PATH",
    "BatchParser",
    "FrameMatcher",
    "__version__",
    "load",
    "lookup",
    "read_results",
    "render",
    "to_dataframe",
]
__version__ = "0.1.0"

EMBEDDED_PATH = Path(__file__).parent / "embedded"
MAX_CHARACTERS = 5_000_000  # In one text. "War and Peace" has 3.2 million.

# Imported on first use, so that `framesem --help` and every `spacy.blank()` stay quick.
_HOMES = {
    "BatchParser": ".batch.cluster",
    "FrameMatcher": ".results.matcher",
    "lookup": ".results.lookup",
    "read_results": ".results.stored",
    "render": ".batch.items",
    "to_dataframe": ".batch.items",
}


def load(**overrides: Any) -> "Language":
    """The trained English pipeline that ships in this package. `overrides` are those of `spacy.load`."""
    from spacy.util import load_model_from_path

    nlp = load_model_from_path(EMBEDDED_PATH, **overrides)
    nlp.max_length = MAX_CHARACTERS
    return nlp


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
