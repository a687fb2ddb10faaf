"""The `framenet_targets` component: the words that evoke a frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..frames.frame import Frame
from ..frames.lexicon import Lexicon
from ..frames.units import MAX_GAP
from ..nn.targets import BEGIN, CONTINUE, INSIDE, OUTSIDE, TAGS
from ..scoring.frames import target_counts
from ..tokens.frames import is_complete, read_frames
from ..tokens.words import Words
from .evidence import EvidenceTable
from .frame_head import FrameHead, Frames, place
from .grouping import segment_groups, unpadded
from .tree_encoder import Parsed

GROUP_WORDS = 8192
PARTICLE = "PRT"


class TargetFinder(FrameHead):
    """`cfg["eagerness"]` is a bonus, in log-odds, for beginning a target."""

    tables = {"units.weight": ["units"], "kinds.weight": ["kinds"]}

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, lexicon: str | None = None
    ) -> None:
        if not any(is_complete(example.reference) for example in get_examples()):
            raise InputError(
                f"'{self.name}' cannot be trained from scratch, as no training record has \"complete\": true. Only such "
                "a record shows which words are no targets. Mark those that have all of their targets, or fine-tune."
            )
        super().initialize(get_examples, nlp=nlp, lexicon=lexicon)

    def sizes(self) -> dict[str, int]:
        return {"units": len(self.numbering.units) + 1, "kinds": len(self.numbering.kinds) + 1}

    def use_lexicon(self, lexicon: Lexicon) -> None:
        super().use_lexicon(lexicon)
        self._evidence = EvidenceTable(lexicon)

    def predict(self, docs: Sequence[Doc]) -> list[Frames | None]:
        """A Doc that already has targets keeps them, and gets None."""
        found: list[Any] = [None if read_frames(doc) else [] for doc in docs]
        wanted = [frames is not None for frames in found]
        for parsed in self.upstream.windows(docs) if any(wanted) else ():
            for document, frame in self._found(parsed, wanted):
                found[document].append(frame)
        return found

    def _found(self, parsed: Parsed, wanted: Sequence[bool]) -> Iterator[tuple[int, Frame]]:
        parsed.require_trees(np.flatnonzero(wanted))
        words = parsed.words
        groups = segment_groups(words.segments, words.segments_in(wanted), GROUP_WORDS)
        outputs = self.model.predict((parsed.syntax, self._evidence.of(words), groups, self.cfg.get("eagerness", 0.0)))
        tags, probabilities = np.full(len(words.texts), OUTSIDE), np.zeros(len(words.texts))
        for group, (group_tags, certainty) in zip(groups, outputs, strict=True):
            real = unpadded(group)
            tags[group.positions[real]] = group_tags.cpu().numpy()[real]
            probabilities[group.positions[real]] = certainty.cpu().numpy()[real]
        scores, documents = probabilities.tolist(), words.document_of.tolist()
        particles = self._particles(parsed, tags)
        for target in self._targets(words, tags):
            score = self.calibrated(min(map(scores.__getitem__, target)))
            if (particle := particles.get(target[0])) and len(target) == 1:
                target.append(particle)
            yield documents[target[0]], Frame(words.spans(target), score=score)

    def _particles(self, parsed: Parsed, tags: NDArray[np.int64]) -> dict[int, int]:
        """Verb -> its particle further on, where the tree and the lexicon agree. The CRF has seen too few to be sure."""
        nodes, words = parsed.nodes, parsed.words
        found = {}
        for node in np.flatnonzero(nodes.labels == parsed.labels.get(PARTICLE, -1)).tolist():
            verb, particle = int(nodes.starts[nodes.parents[node]]), int(nodes.starts[node])
            apart = particle - verb > 1 and tags[particle] == OUTSIDE
            if apart and self.lexicon.index.exact(words.form([verb, particle])):
                found[verb] = particle
        return found

    def _targets(self, words: Words, tags: NDArray[np.int64]) -> list[list[int]]:
        """The words of each target."""
        targets: list[list[int]] = []
        current: list[int] = []
        tagged = np.flatnonzero(tags != OUTSIDE)
        for word, tag in zip(tagged.tolist(), tags[tagged].tolist(), strict=True):
            if tag == BEGIN:
                targets.append(current := [])
            elif tag == CONTINUE:
                current = self._continued(words, targets, word)
            current.append(word)
        return [target for target in targets if len(target) > 1 or self._can_stand_alone(words, target[0])]

    def _can_stand_alone(self, words: Words, word: int) -> bool:
        return words.forms[word][0].isalnum() or bool(self.lexicon.index.exact(words.forms[word]))

    def _continued(self, words: Words, targets: Sequence[list[int]], word: int) -> list[int]:
        """The target that a C tag belongs to. In "gave his weapon up" the lexicon shows that it is not the nearest."""
        segment = words.segment_of[word]
        earlier = [target for target in targets[: -MAX_GAP - 2 : -1] if words.segment_of[target[0]] == segment]
        for target in earlier:
            if self.lexicon.index.exact(words.form([*target, word])):
                return target
        return []

    def loss_inputs(self, examples: Sequence[Example]) -> tuple[Any, ...] | None:
        frames = [read_frames(example.reference) for example in examples]
        complete = [is_complete(example.reference) for example in examples]
        annotated = [whole or bool(some) for whole, some in zip(complete, frames, strict=True)]
        if not any(annotated):
            return None
        parsed = self.upstream.output([example.predicted for example in examples], training=True)
        parsed.require_trees(np.flatnonzero(annotated))
        words = parsed.words
        tags = np.full(len(words.texts), -1)
        # Tags cannot express targets that overlap, so the longest stands.
        for *_, target in sorted(place(words, frames, bool), key=lambda placed: -len(placed.words)):
            if (tags[target] < 0).all() and words.segment_of[target[0]] == words.segment_of[target[-1]]:
                tags[target] = [BEGIN, *np.where(np.diff(target) == 1, INSIDE, CONTINUE)]
        marked = tags >= 0
        # A record that is not complete says only that its other words do not prolong its targets.
        unknown = ~marked & ~np.array(complete)[words.document_of]
        allowed = np.eye(TAGS, dtype=bool)[np.where(marked, tags, OUTSIDE)] | unknown[:, None]
        allowed[1:, INSIDE] &= ~(unknown[1:] & marked[:-1])
        groups = segment_groups(words.segments, words.segments_in(annotated), GROUP_WORDS)
        return parsed.syntax, self._evidence.of(words), groups, allowed

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return target_counts(self.pairs(examples)).scores("targets")
