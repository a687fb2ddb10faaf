"""What the three frame components share: the lexicon, and the way from a target's characters to its words."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpora.inventory import is_finished, read_inventory
from ..frames.extension import EMPTY, with_annotations
from ..frames.frame import Frame
from ..frames.lexicon import LEXICON_FILE, Lexicon
from ..frames.numbering import Numbering
from ..nn.weights import carried_over
from ..scoring.calibration import rescaled
from ..scoring.frames import Pair
from ..tokens.frames import read_frames, write_frames
from ..tokens.words import Words
from .base import Head
from .tree_encoder import Parsed

Frames = Sequence[Frame]


class Placed(NamedTuple):
    """A frame, the number of its Doc and its own number there, and its target's words."""

    document: int
    number: int
    frame: Frame
    words: list[int]


def place(words: Words, frames_by_doc: Sequence[Frames], wanted: Callable[[Frame], Any]) -> Iterator[Placed]:
    """The wanted frames whose target has a word."""
    for document, frames in enumerate(frames_by_doc):
        for number, frame in enumerate(frames):
            if wanted(frame) and (target := words.under(document, frame.target)):
                yield Placed(document, number, frame, target)


class FrameHead(Head):
    listens_to = "tree_encoder"
    lexicon: Lexicon
    numbering: Numbering
    tables: ClassVar[Mapping[str, Sequence[str]]]  # The weights whose first axes follow the lexicon's numbering.

    def sizes(self) -> dict[str, int]:
        """The sizes that the lexicon and the upstream module give to this one."""
        raise NotImplementedError

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, lexicon: str | None = None
    ) -> None:
        """`lexicon` is the path of an inventory. The training data adds its own frames, roles and words."""
        inventory = read_inventory(Path(lexicon), self.vocab.lang) if lexicon else EMPTY
        if not (lexicon and is_finished(Path(lexicon))):
            texts = ((example.reference.text, read_frames(example.reference)) for example in get_examples())
            inventory = with_annotations(inventory, ((text, frame) for text, frames in texts for frame in frames))
        if not inventory.roles:
            raise ValueError(f"'{self.name}' has no lexicon, and found no frame in the training data.")
        self.use_lexicon(inventory)
        self.build(input_width=self.upstream.module.width, **self.sizes())

    def use_lexicon(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.numbering = lexicon.numbering

    def extend(self, lexicon: Lexicon) -> None:
        """Take a lexicon that holds the present one, and keep all that has been learnt."""
        numbering, weights = self.numbering, self.module.state_dict()
        self.use_lexicon(lexicon)
        self.build(**{**self.cfg["sizes"], **self.sizes()})
        grown = self.module.state_dict()
        for name, tables in self.tables.items():
            rows = [numbering.rows_in(self.numbering, table) for table in tables]
            weights[name] = carried_over(weights[name], grown[name], rows)
        self.module.load_state_dict(weights)

    def filled_in(self, docs: Sequence[Doc], lacks: Callable[[Frame], Any]) -> list[Frames | None]:
        """Each Doc's frames, once `fill` has seen to those that lack something. None where nothing has changed."""
        frames = [list(read_frames(doc)) for doc in docs]
        lacking = [any(map(lacks, some)) for some in frames]
        for parsed in self.upstream.windows(docs) if any(lacking) else ():
            if placed := list(place(parsed.words, frames, lacks)):
                parsed.require_trees({target.document for target in placed})
                for target, frame in self.fill(parsed, placed):
                    frames[target.document][target.number] = frame
        return [some if changed else None for some, changed in zip(frames, lacking, strict=True)]

    def fill(self, parsed: Parsed, placed: Sequence[Placed]) -> Iterator[tuple[Placed, Frame]]:
        raise NotImplementedError

    def calibrated(self, probability: float) -> float:
        """The network's probability under `cfg["calibration"]`, which `framesem tune` fits on dev data."""
        return rescaled(probability, *self.cfg["calibration"]) if "calibration" in self.cfg else probability

    def gold(self, examples: Sequence[Example], wanted: Callable[[Frame], Any]) -> tuple[Parsed, list[Placed]] | None:
        """The batch, and the wanted frames of its annotation."""
        frames = [read_frames(example.reference) for example in examples]
        if not any(wanted(frame) for some in frames for frame in some):
            return None
        parsed = self.upstream.output([example.predicted for example in examples], training=True)
        placed = list(place(parsed.words, frames, wanted))
        for document, _, frame, _ in placed:
            parsed.require_trees([document])
            if frame.name:
                self.lexicon.check(frame.name, (role.name for role in frame.roles or ()))
        return (parsed, placed) if placed else None

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Frames | None]) -> None:
        for doc, frames in zip(docs, predictions, strict=True):
            if frames is not None:
                write_frames(doc, frames)

    def pairs(self, examples: Iterable[Example], given: Callable[[Frame], Frame | None] | None = None) -> list[Pair]:
        """Gold beside the pipeline's frames, or beside what this component adds to the `given` part of the gold."""
        annotated = [(example, gold) for example in examples if (gold := read_frames(example.reference))]
        docs: Iterable[Doc] = (example.predicted for example, _ in annotated)
        if given:
            docs = self.pipe(
                (_with_frames(example.predicted, map(given, gold)) for example, gold in annotated), batch_size=2000
            )
        return [Pair(doc.text, gold, read_frames(doc)) for doc, (_, gold) in zip(docs, annotated, strict=True)]

    def to_files(self) -> dict[str, bytes]:
        return super().to_files() | ({LEXICON_FILE: self.lexicon.to_bytes()} if "sizes" in self.cfg else {})

    def from_files(self, files: Mapping[str, bytes]) -> None:
        super().from_files(files)
        if "sizes" in self.cfg:
            self.use_lexicon(Lexicon.from_bytes(files[LEXICON_FILE]))


def _with_frames(doc: Doc, frames: Iterable[Frame | None]) -> Doc:
    copy = doc.copy()
    write_frames(copy, filter(None, frames))
    return copy
