"""Words to word pieces, in padded groups for the transformer."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..nn.encoders import Pieces
from ..tokens.words import Words
from .grouping import Indices, by_length, scaled

MAX_PIECES = 4  # For one word: its first ones and its last. MAX_SEGMENT such words fit 512 positions.
MAX_LETTERS = 60
BUCKET = 4
GROUP_PIECES = 1024
_CACHE_SIZE = 2**17


def special_pieces(tokenizer: Any) -> tuple[list[int], list[int]]:
    """The pieces that a Hugging Face tokenizer puts before a sentence, and after it."""
    probe = tokenizer("a", return_special_tokens_mask=True)
    inner = [at for at, special in enumerate(probe["special_tokens_mask"]) if not special]
    return probe["input_ids"][: inner[0]], probe["input_ids"][inner[-1] + 1 :]


def describe_tokenizer(tokenizer: Any) -> dict[str, Any]:
    """What `Splitter` needs of a Hugging Face tokenizer, as JSON."""
    before, after = special_pieces(tokenizer)
    return {
        "tokenizer": {**json.loads(tokenizer.backend_tokenizer.to_str()), "padding": None, "truncation": None},
        "before": before,
        "after": after,
        "padding": tokenizer.pad_token_id or 0,
        "unknown": tokenizer.unk_token_id or 0,
    }


class Splitter:
    """Splits each word by itself, so that the spacing of a text has no effect."""

    def __init__(
        self, *, tokenizer: dict[str, Any], before: list[int], after: list[int], padding: int, unknown: int
    ) -> None:
        # Without its special tokens, the tokenizer reads "[SEP]" in a text as ordinary characters.
        ordinary = [token for token in tokenizer["added_tokens"] if not token["special"]]
        self._tokenizer = Tokenizer.from_str(json.dumps({**tokenizer, "added_tokens": ordinary}))
        self._before, self._after, self._padding, self._unknown = before, after, padding, unknown
        self._cache: dict[str, list[int]] = {}

    def split(self, word: str) -> list[int]:
        if (pieces := self._cache.get(word)) is None:
            pieces = self._tokenizer.encode(" " + word[:MAX_LETTERS], add_special_tokens=False).ids or [self._unknown]
            del pieces[MAX_PIECES - 1 : -1]
            if len(self._cache) >= _CACHE_SIZE:
                self._cache.clear()
            self._cache[word] = pieces
        return pieces

    def inputs(self, words: Words, training: bool) -> tuple[list[Pieces]]:
        """The arguments of `TransformerEncoder`."""
        by_word = list(map(self.split, words.texts))
        ids = np.fromiter(chain.from_iterable(by_word), np.int64)
        word_bounds = np.concatenate([[0], np.cumsum(list(map(len, by_word)))])
        bounds = word_bounds[words.segments]
        counts = np.diff(bounds)
        lengths = counts + len(self._before) + len(self._after)
        groups = []
        for rows, size in self._groups(lengths, training):
            steps = np.arange(size) - len(self._before)
            matrix = ids.take(bounds[rows, None] + steps, mode="clip")
            matrix[:, : len(self._before)] = self._before
            mask = np.arange(size) < lengths[rows, None]
            matrix[~mask] = self._padding
            for at, special in enumerate(self._after):
                matrix[np.arange(len(rows)), counts[rows] + len(self._before) + at] = special
            word_counts = np.diff(words.segments)[rows]
            members = np.repeat(words.segments[rows] - word_counts.cumsum() + word_counts, word_counts)
            members += np.arange(len(members))
            shift = np.repeat(np.arange(len(rows)) * size + len(self._before) - bounds[rows], word_counts)
            arrays: Any = matrix, mask, members, word_bounds[members] + shift, word_bounds[members + 1] - 1 + shift
            groups.append(Pieces(*arrays))
        return (groups,)

    @staticmethod
    def _groups(lengths: Indices, training: bool) -> Iterator[tuple[Indices, int]]:
        if training:
            yield from ((rows, int(lengths[rows].max())) for rows in by_length(lengths, 4 * GROUP_PIECES))
            return
        # In bfloat16 the output depends on the padded length, so that depends on the sentence alone.
        sizes = -(-lengths // BUCKET) * BUCKET
        for size in np.unique(sizes).tolist():
            rows = np.flatnonzero(sizes == size)
            yield from ((some, size) for some in np.array_split(rows, -(-len(rows) * size // scaled(GROUP_PIECES))))
