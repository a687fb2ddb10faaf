"""The words of a batch of Docs, as the networks see them: one flat sequence, cut into segments."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from ..frames.frame import Spans
from ..frames.units import form_of
from ..trees.brackets import unescape
from .sentences import sentence_starts

MAX_SEGMENT = 120  # CKY is cubic in a segment's length, and its pieces must fit the encoder.

_PLAIN = str.maketrans({**dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‘’‹›`", "'"), "—": "--", "–": "-", "‐": "-"})
_TAG = re.compile(r"""</?[A-Za-z][A-Za-z0-9]*(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s?/?>""")
_CUT_AFTER = {";": 3, ":": 3, ".": 3, "--": 2, ",": 2}
_CUT_BEFORE = {"and", "but", "or", "so", "then", "because", "while"}


@lru_cache(maxsize=2**16)
def plain(token: str) -> str:
    """One spelling for all the ways to type a token. Empty for white space and invisible characters."""
    if token in ("``", "''"):
        return '"'
    text = unicodedata.normalize("NFKC", unescape(token).translate(_PLAIN))
    return "".join(letter for letter in " ".join(text.split()) if letter.isprintable() and letter != "\ufffd").strip()


_form_of = lru_cache(maxsize=2**16)(form_of)


@dataclass(frozen=True, eq=False)
class Words:
    """A word is a token that shows. A segment is a sentence, or a part of one that is over MAX_SEGMENT words.

    texts, tokens, starts, ends: each word's plain spelling, its token's index, and its characters in its own Doc.
    documents, segments: the index of each one's first word, and last of all the number of words.
    """

    texts: list[str]
    tokens: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    documents: list[int]
    segments: NDArray[np.int64]

    @classmethod
    def of(cls, docs: Sequence[Doc]) -> "Words":
        texts: list[str] = []
        tables = [np.zeros((0, 3), dtype=np.int64)]
        documents = [0]
        sentences: list[int] = []
        for doc in docs:
            spellings = spellings_of(doc)
            shown = np.flatnonzero([bool(spelling) for spelling in spellings])
            if len(shown):
                sentence = sentence_starts(doc).cumsum()[shown]
                sentences += [len(texts), *(np.flatnonzero(sentence[1:] != sentence[:-1]) + len(texts) + 1).tolist()]
                tables.append(np.column_stack([shown, doc.to_array([IDX, LENGTH]).astype(np.int64)[shown]]))
                texts += filter(None, spellings)
            documents.append(len(texts))
        tokens, starts, lengths = np.concatenate(tables).T.copy()
        segments = [cut for start, end in pairwise([*sentences, len(texts)]) for cut in _cuts(texts, start, end)]
        return cls(texts, tokens, starts, starts + lengths, documents, np.array([*segments, len(texts)]))

    def windows(self, size: int) -> Iterator[tuple[slice, "Words"]]:
        """Runs of whole segments, each of about `size` words, with their places among these words."""
        cuts = np.unique(
            np.append(self.segments.searchsorted(np.arange(0, len(self.texts), size)), len(self.segments) - 1)
        )
        for first, stop in pairwise(cuts.tolist()):
            low, high = self.segments[[first, stop]].tolist()
            some = slice(low, high)
            documents = (np.clip(self.documents, low, high) - low).tolist()
            columns = self.tokens[some], self.starts[some], self.ends[some]
            yield some, Words(self.texts[some], *columns, documents, self.segments[first : stop + 1] - low)

    @cached_property
    def forms(self) -> list[str]:
        """Each word as the lexicon would spell it."""
        return list(map(_form_of, self.texts))

    @cached_property
    def segment_of(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.segments) - 1), np.diff(self.segments))

    @cached_property
    def document_of(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.documents) - 1), np.diff(self.documents))

    @cached_property
    def _offsets(self) -> tuple[list[int], list[int]]:
        return self.starts.tolist(), self.ends.tolist()

    def segments_in(self, documents: Sequence[bool]) -> NDArray[np.int64]:
        """The segments of the Docs that are marked."""
        return np.flatnonzero(np.array(documents, dtype=bool)[self.document_of[self.segments[:-1]]])

    def under(self, document: int, spans: Spans) -> list[int]:
        """The words that the spans touch."""
        starts, ends = self._offsets
        low, high = self.documents[document : document + 2]
        return [
            word
            for start, end in spans
            for word in range(bisect_right(ends, start, low, high), bisect_left(starts, end, low, high))
        ]

    def form(self, words: Sequence[int]) -> str:
        """Several words as the lexicon would spell them."""
        return self.forms[words[0]] if len(words) == 1 else form_of(" ".join(self.texts[word] for word in words))

    def spans(self, words: Sequence[int]) -> Spans:
        """The characters of each run of neighbouring words."""
        if words[-1] - words[0] == len(words) - 1:
            return (self.span(words[0], words[-1]),)
        firsts = [word for word in words if word - 1 not in words]
        lasts = [word for word in words if word + 1 not in words]
        return tuple(map(self.span, firsts, lasts))

    def span(self, first: int, last: int) -> tuple[int, int]:
        starts, ends = self._offsets
        return starts[first], ends[last]


def spellings_of(doc: Doc) -> list[str]:
    """Each token's plain spelling, which is empty if it is no word."""
    texts = [token.text for token in doc]
    if "<" in "".join(texts):
        _blank_tags(doc, texts)
    if "`" in texts:  # spaCy's tokenizer cuts the quotation mark `` in two.
        for at in range(1, len(texts)):
            if texts[at - 1] == texts[at] == "`":
                texts[at - 1 : at + 1] = "``", ""
    return list(map(plain, texts))


def _blank_tags(doc: Doc, texts: list[str]) -> None:
    """Take HTML's tags out of the tokens. One that is just a token was given as a word, and stays."""
    starts = doc.to_array(IDX).tolist()
    for start, end in reversed([tag.span() for tag in _TAG.finditer(doc.text)]):
        first, stop = bisect_right(starts, start) - 1, bisect_left(starts, end)
        if (starts[first], len(doc[first])) != (start, end - start):
            for at in range(first, stop):
                texts[at] = texts[at][: max(0, start - starts[at])] + texts[at][end - starts[at] :]


def _cuts(texts: Sequence[str], start: int, end: int) -> Iterator[int]:
    """Where the segments of a sentence begin: at the strongest pauses that keep each within the limit."""
    yield start
    while end - start > MAX_SEGMENT:
        places = range(start + MAX_SEGMENT // 3, min(start + MAX_SEGMENT, end - MAX_SEGMENT // 6) + 1)
        start = max(places, key=lambda at: (_CUT_AFTER.get(texts[at - 1], 0) + (texts[at].lower() in _CUT_BEFORE), at))
        yield start
