"""Frame-semantic parsing for spaCy: who did what to whom, in FrameNet's terms."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["EMBEDDED_PATH", "__version__", "load"]
__version__ = "0.1.0"

EMBEDDED_PATH = Path(__file__).parent / "embedded"


def load(**overrides: Any) -> "Language":
    """The trained English pipeline that ships in this package. `overrides` are those of `spacy.load`."""
    from spacy.util import load_model_from_path

    return load_model_from_path(EMBEDDED_PATH, **overrides)
