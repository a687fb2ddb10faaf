"""Sentence boundaries, for Docs that have none."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

_STOP = re.compile(r"[.!?…。！？]+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
_CLOSERS = {")", "]", "}", "''", "”", "’", "»", "-RRB-"}
_STRAIGHT_QUOTES = {'"', "'"}
_ENDINGS = tuple(".!?…。！？")
_TITLES = set(
    "adm capt cmdr col cpl det dr e.g gen gov hon i.e lt maj messrs mr mrs ms mt pres prof rep rev sen sgt "
    "st v vs cf".split()
)
_ABBREVIATIONS = set(
    "a.m al approx apr assn aug ave blvd bros co corp dec dept esp est etc feb ft inc incl jan jr jul jun lb lbs ltd "
    "mph nov oct oz p.m ph.d rd sep sept sr u.k u.n u.s u.s.a".split()
)
_BEFORE_NUMBERS = set("art ch ext fig figs mar no nos p pp ref sec tel vol".split())
# Words that, with a capital, show that an abbreviation has also ended its sentence.
_OPENERS = set(
    "A After Also Although An And As At But For He Her His However I If In It Its My On Our She So Some That The "
    "Their Then There These They This Those We What When While You".split()
)


def add_sentences(doc: Doc) -> None:
    """Set boundaries, unless the Doc has some."""
    if len(doc) > 1 and not doc.has_annotation(SENT_START):
        set_sentences(doc, sentence_starts(doc))


def set_sentences(doc: Doc, starts: np.ndarray) -> None:
    doc.from_array([SENT_START], np.where(starts, 1, -1).astype(np.uint64))  # type: ignore[arg-type]


def sentence_starts(doc: Doc) -> np.ndarray:
    """For each token, whether it begins a sentence: by the Doc's own boundaries if it has any."""
    if doc.has_annotation(SENT_START):
        starts = doc.to_array(SENT_START) == 1
    else:
        starts = np.zeros(len(doc), dtype=bool)
        starts[list(_boundaries(doc))] = True
    starts[:1] = True
    return starts


def _boundaries(doc: Doc) -> Iterator[int]:
    texts = [token.text for token in doc]
    begun = next((at for at, text in enumerate(texts) if not text.isspace()), 0)
    for at, text in enumerate(texts[:-1]):
        if at < begun:
            continue
        if text.isspace() and _BLANK_LINE.search(text):
            yield (begun := at + 1)
        elif text.endswith(_ENDINGS):
            following = _after_closers(doc, texts, at + 1)
            if following < len(texts) and _ends_sentence(texts, begun, at, following):
                yield (begun := following)
        elif text[-1] in "]-—" and _breaks_off(texts[begun], text, texts[at + 1]):
            yield (begun := at + 1)


def _breaks_off(first: str, mark: str, after: str) -> bool:
    """Whether a sentence ends without a stop: as a direction in brackets, at a ruled line, or interrupted."""
    if mark == "]":
        return first == "[" and (after[0].isupper() or after == "[")
    return (mark.endswith("----") and after[0].isupper()) or (
        mark in ("--", "—") and after in _OPENERS and after != "I"
    )


def _after_closers(doc: Doc, texts: Sequence[str], at: int) -> int:
    """The first token from `at` that can begin a sentence, or the end if another mark is still to decide."""
    for following in range(at, len(texts)):
        text = texts[following]
        if _STOP.fullmatch(text) or _BLANK_LINE.search(text):
            break
        closes = text in _STRAIGHT_QUOTES and (
            doc[following].whitespace_ or not (doc[following - 1].whitespace_ or texts[following - 1].isspace())
        )
        if not (closes or text in _CLOSERS or text.isspace()):
            return following
    return len(texts)


def _ends_sentence(texts: Sequence[str], begun: int, at: int, following: int) -> bool:
    mark, after = texts[at], texts[following]
    if after[0] in ",;:":
        return False
    if mark != "." and _STOP.fullmatch(mark):
        interrupted = mark[0] in ".…" or any(not text.isspace() for text in texts[at + 1 : following])
        return not (interrupted and (after[0].islower() or after[0] in "-—"))
    word = (texts[at - 1] if mark == "." and at else mark).lower().rstrip(".")
    if word in _TITLES or (word in _BEFORE_NUMBERS and after[0].isdigit()):
        return False
    if mark == "." and at == begun + 1 and word.isdigit():  # The number of an item in a list.
        return False
    if mark != "." or word in _ABBREVIATIONS or (len(word) == 1 and word.isalpha()):
        return after in _OPENERS
    return True
