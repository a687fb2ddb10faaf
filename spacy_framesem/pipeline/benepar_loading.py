"""Load benepar's models under current versions of transformers."""

import json
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from benepar import retokenization
from benepar.parse_chart import ChartParser
from thinc.api import get_torch_default_device
from transformers import AutoTokenizer

from ..errors import InputError
from .pieces import special_pieces


class _Parser(ChartParser):
    def load_state_dict(self, weights: dict[str, torch.Tensor]) -> Any:
        """Older checkpoints hold a buffer, `position_ids`, that transformers no longer saves."""
        own = self.state_dict()
        return super().load_state_dict(
            {name: weight for name, weight in weights.items() if name in own or not name.endswith("position_ids")}
        )


def _with_special_tokens(before: list[int], after: list[int], ids: list[int]) -> list[int]:
    return [*before, *ids, *after]


def _tokenizer(name: str, **settings: Any) -> Any:
    """The tokenizer, with the one method that benepar calls and transformers 5 has dropped."""
    tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False, **settings)
    if not hasattr(tokenizer, "build_inputs_with_special_tokens"):
        tokenizer.build_inputs_with_special_tokens = partial(_with_special_tokens, *special_pieces(tokenizer))
    return tokenizer


def mend_benepar() -> None:
    """Have benepar, and nothing else in the process, make its tokenizers with `_tokenizer`."""
    retokenization.transformers = SimpleNamespace(AutoTokenizer=SimpleNamespace(from_pretrained=_tokenizer))


def load_parser(path: Path) -> Any:
    mend_benepar()
    # benepar asks transformers for a config in a way that would offer to run the code that the config names.
    if path.is_dir() and "auto_map" in json.loads((path / "config.json").read_bytes()):
        raise InputError(f"{path}: the model names code of its own, which is never run")
    return _Parser.from_trained(str(path)).to(get_torch_default_device()).eval()
