"""A Doc as the text behind `doc._.frames`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from spacy.attrs import ENT_TYPE, IDX, LEMMA
from spacy.tokens import Doc, Span, Token

from ..corpora.records import Record
from ..frames.frame import Frame, Head, Role, Spans, text_of
from ..results.context import ParsedText
from ..results.views import FrameView
from ..trees.tree import Phrase, Tree
from .conventions import read_conventions
from .frames import read_frames
from .nodes import read_tables
from .records import trees_of_doc
from .trees import forest_version, read_forest
from .words import MAX_SEGMENT, Words, spellings_of

# What a .spacy file keeps of a record, in `doc.user_data`.
FIELDS_KEY, MODEL_KEY = "framesem_fields", "framesem_model"


@dataclass
class _Known:
    """What takes a pass over the whole Doc, and so must not be worked out again for each of its sentences."""

    text: str
    version: Any = None
    described: Sequence[Frame] = ()


_known: WeakKeyDictionary[Doc, _Known] = WeakKeyDictionary()


@dataclass(frozen=True)
class DocPassage:
    doc: Doc
    frames: tuple[Frame, ...] = field(hash=False)

    @classmethod
    def of(cls, doc: Doc) -> "DocPassage":
        return cls(doc, read_frames(doc))

    def views(self, first: int = 0, stop: int | None = None) -> list[FrameView]:
        return [FrameView(self, frame, number) for number, frame in enumerate(self.frames[first:stop], first)]

    @cached_property
    def _known(self) -> _Known:
        return _known.get(self.doc) or _known.setdefault(self.doc, _Known(self.doc.text))

    @property
    def text(self) -> str:
        return self._known.text

    @cached_property
    def described(self) -> Sequence[Frame]:
        known, version = self._known, (self.frames, forest_version(self.doc), len(self.doc))
        if known.version != version:
            known.described, known.version = _described(self.doc, self.frames), version
        return known.described

    @cached_property
    def has_entities(self) -> bool:
        return self.doc.has_annotation("ENT_IOB")

    def text_at(self, spans: Spans) -> str:
        return text_of(spans, self.text)

    def spans_at(self, spans: Spans) -> list[Span]:
        return [self.doc.char_span(start, end, alignment_mode="expand") for start, end in spans]  # type: ignore[misc]

    def head_of(self, role: Role) -> Token:
        return self.spans_at((role.head.span,) if role.head else role.spans)[0][0]

    def sentence_of(self, frame: FrameView) -> Span:
        return frame.target.spans[0][0].sent

    def to_record(self, *, trees: bool = True) -> Record:
        return Record(
            self.text,
            self._with_token_attributes(),
            predicted_trees=trees_of_doc(self.doc) if trees else (),
            long_sentences=tuple((span.start_char, span.end_char) for span in long_sentences(self.doc)),
            model=self.doc.user_data.get(MODEL_KEY),
            extra=self.doc.user_data.get(FIELDS_KEY, {}),
        )

    def _with_token_attributes(self) -> tuple[Frame, ...]:
        """The described frames, with the lemmas and entity types of the user's pipeline on their heads."""
        if not (self.has_entities or self.doc.has_annotation(LEMMA)):
            return tuple(self.described)
        starts, lemmas, entities = self.doc.to_array([IDX, LEMMA, ENT_TYPE]).reshape(-1, 3).T.tolist()
        tokens, strings = dict(zip(starts, zip(lemmas, entities, strict=True), strict=True)), self.doc.vocab.strings

        def completed(role: Role) -> Role:
            if not role.head:
                return role
            lemma, entity = (strings[int(key)] for key in tokens.get(role.head.span[0], (0, 0)))
            return role._replace(
                head=Head(role.head.span, lemma or role.head.lemma, entity if self.has_entities else None)
            )

        return tuple(
            frame._replace(roles=frame.roles and tuple(map(completed, frame.roles))) for frame in self.described
        )


def _described(doc: Doc, frames: tuple[Frame, ...]) -> Sequence[Frame]:
    if all(frame.context for frame in frames) or not (words := Words.of([doc])).texts:
        return frames
    forest = read_forest(doc)
    names = ["", *(forest.names if forest else ())]
    phrases, tags, (parsed,) = read_tables([doc], words, {name: at for at, name in enumerate(names)})
    tree = Tree(
        tuple(words.texts),
        tuple([names[tag] for tag in tags.tolist()] if parsed else [doc[at].tag_ for at in words.tokens.tolist()]),
        tuple([Phrase(start, end, names[label]) for start, end, label in phrases.tolist()]),
    )
    parsed_text = ParsedText(
        tree, words.starts.tolist(), words.ends.tolist(), words.segments.tolist(), read_conventions(doc)
    )
    return list(parsed_text.described(frames))


def long_sentences(doc: Doc) -> list[Span]:
    """The sentences that are too long for one tree, and so are parsed in parts."""
    if len(doc) <= MAX_SEGMENT or not doc.has_annotation("SENT_START"):
        return []
    long = [sentence for sentence in doc.sents if len(sentence) > MAX_SEGMENT]
    spellings = spellings_of(doc) if long else []
    return [sentence for sentence in long if sum(map(bool, spellings[sentence.start : sentence.end])) > MAX_SEGMENT]
