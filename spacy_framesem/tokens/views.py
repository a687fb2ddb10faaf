"""The objects in `doc._.frames`: stored frames, seen through their Doc."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from ..frames.frame import Frame, Role, Spans
from ..trees.heads import head_of
from .trees import read_forest


def _spans(doc: Doc, spans: Spans) -> list[Span]:
    return [doc.char_span(start, end, alignment_mode="expand") for start, end in spans]  # type: ignore[misc]


def _text(doc: Doc, spans: Spans) -> str:
    """The very characters, even where a given span begins or ends inside a token."""
    pairs = zip(_spans(doc, spans), spans, strict=True)
    return " ".join([span.text[max(0, start - span.start_char) : end - span.start_char] for span, (start, end) in pairs])


@dataclass(frozen=True, slots=True, repr=False)
class TargetView:
    """The words that evoke a frame. "gave ... up" has two spans, and the text "gave up"."""

    doc: Doc
    offsets: Spans

    @property
    def spans(self) -> list[Span]:
        return _spans(self.doc, self.offsets)

    @property
    def text(self) -> str:
        return _text(self.doc, self.offsets)

    def __repr__(self) -> str:
        return f"Target({self.text!r})"


@dataclass(frozen=True, slots=True, repr=False)
class RoleView:
    doc: Doc
    record: Role

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def core(self) -> bool:
        return self.record.core

    @property
    def score(self) -> float:
        """The probability that the role is right, along with its frame and target."""
        return self.record.score

    @property
    def spans(self) -> list[Span]:
        return _spans(self.doc, self.record.spans)

    @property
    def text(self) -> str:
        return _text(self.doc, self.record.spans)

    @property
    def head(self) -> Token:
        """The head word of the longest span, by head rules over the Doc's tree, or spaCy's root if it has no tree."""
        span = max(self.spans, key=len)
        forest = read_forest(self.doc)
        if forest is None or not len(leaves := forest.within(span.start_char, span.end_char)[0]):
            return span.root
        tree = forest.tree(span.text, span.start_char, span.end_char, offset=span.start_char)
        start, end, _ = leaves[head_of(tree)].tolist()
        return _spans(self.doc, ((start, end),))[0][0]

    def __repr__(self) -> str:
        return f"Role({self.name}, {self.text!r})"


@dataclass(frozen=True, slots=True, repr=False)
class FrameView:
    doc: Doc
    record: Frame

    @property
    def name(self) -> str | None:
        """None until `frame_classifier` has run."""
        return self.record.name

    @property
    def lexical_unit(self) -> str | None:
        """Such as "give.v". None for a word outside the lexicon."""
        return self.record.lexical_unit

    @property
    def score(self) -> float:
        """The probability that the words are a target and evoke this frame."""
        return self.record.score

    @property
    def target(self) -> TargetView:
        return TargetView(self.doc, self.record.target)

    @property
    def roles(self) -> list[RoleView]:
        return [RoleView(self.doc, role) for role in self.record.roles or ()]

    @property
    def sent(self) -> Span:
        return self.target.spans[0][0].sent

    def get(self, role_name: str) -> RoleView | None:
        return next((role for role in self.roles if role.name == role_name), None)

    def __repr__(self) -> str:
        return f"Frame({self.name}, {self.target.text!r}, {self.roles})"
