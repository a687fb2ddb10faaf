"""The `frame_classifier` component: which frame each target evokes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example

from ..frames.frame import Frame
from ..frames.lexicon import Lexicon
from ..nn.frames import Candidates
from ..scoring.calibration import calibration_error
from ..scoring.frames import frame_accuracy, frame_counts, judged_frames
from ..tokens.frames import is_complete
from ..tokens.words import Words
from .bridge import shim_of
from .frame_head import FrameHead, Frames, Placed
from .grouping import padded
from .tree_encoder import Parsed

GROUP_TARGETS = 2048
LEAST_ALTERNATIVE = 1e-4


class FrameNamer(FrameHead):
    tables = {
        "frames.weight": ["frames"],
        "frames.bias": ["frames"],
        "kinds.weight": ["kinds"],
        "kinds.bias": ["kinds"],
        "priors.weight": ["senses"],
    }

    def sizes(self) -> dict[str, int]:
        numbering = self.numbering
        return {
            "frames": len(numbering.frames),
            "senses": len(numbering.sense_units),
            "kinds": len(numbering.kinds) + 1,
        }

    def use_lexicon(self, lexicon: Lexicon) -> None:
        super().use_lexicon(lexicon)
        self._sense_frames = np.array(self.numbering.sense_frames)
        self._sense_kinds = np.array(self.numbering.sense_kinds)

    def extend(self, lexicon: Lexicon) -> None:
        """A word's new sense starts level with its commonest one, against which a few examples could not prevail."""
        known = self.numbering
        super().extend(lexicon)
        numbering, old = self.numbering, set(known.rows_in(self.numbering, "senses"))
        standing = self.module.bonuses().tolist()
        gaps = [
            0.0 if sense in old else max(standing[other] for other in numbering.senses[unit or ""]) - standing[sense]
            for sense, unit in enumerate(numbering.sense_units)
        ]
        self.module.favour(torch.tensor(gaps))

    def favour(self, counts: Mapping[tuple[str | None, str | None], int], weight: float) -> None:
        """Add the log of each (unit, frame)'s smoothed count, times `weight`, to that sense's score in running text."""
        numbering = self.numbering
        senses = zip(numbering.sense_units, numbering.sense_frames, strict=True)
        seen = torch.tensor([counts.get((unit, numbering.frame_names[frame]), 0) for unit, frame in senses])
        self.module.favour(weight * (2 * seen + 1).log())
        shim_of(self.model).changed()

    def predict(self, docs: Sequence[Doc]) -> list[Frames | None]:
        """A frame that already has a name keeps it, and only gains its lexical unit."""
        return self.filled_in(docs, lambda frame: not (frame.name and frame.lexical_unit))

    def fill(self, parsed: Parsed, placed: Sequence[Placed]) -> Iterator[tuple[Placed, Frame]]:
        for start in range(0, len(placed), GROUP_TARGETS):
            group = placed[start : start + GROUP_TARGETS]
            senses = [self._allowed(parsed.words, target) for target in group]
            outputs = self.model.predict((parsed.syntax, self._candidates(group, senses, [True] * len(group))))
            for target, names, scores, sense in zip(group, *(output.tolist() for output in outputs), strict=True):
                frame = target.frame
                unit = frame.lexical_unit or self.numbering.sense_units[sense]
                yield (
                    target,
                    frame._replace(lexical_unit=unit) if frame.name else self._named(frame, unit, names, scores),
                )

    def _named(self, frame: Frame, unit: str | None, ranked: Sequence[int], probabilities: Sequence[float]) -> Frame:
        names, best = self.numbering.frame_names, self.calibrated(probabilities[0])
        # The runners-up share what calibration leaves, but never pass the winner.
        share = frame.score * (1 - best) / max(1 - probabilities[0], 1e-6)
        others = [
            (names[name], min(share * probability, frame.score * best))
            for name, probability in zip(ranked[1:], probabilities[1:], strict=True)
            if probability >= LEAST_ALTERNATIVE
        ]
        return Frame(frame.target, names[ranked[0]], unit, frame.roles, frame.score * best, tuple(others))

    def _spelt(self, words: Words, target: Sequence[int]) -> list[int]:
        """The senses of the units that the target's words can be forms of."""
        return [sense for unit in self.lexicon.index.exact(words.form(target)) for sense in self.numbering.senses[unit]]

    def _allowed(self, words: Words, target: Placed) -> Sequence[int]:
        frame, numbering = target.frame, self.numbering
        senses = numbering.senses.get(frame.lexical_unit or "") or self._spelt(words, target.words)
        if frame.name:
            return [sense for sense in senses if numbering.sense_frames[sense] == numbering.frames.get(frame.name)]
        return senses

    def _candidates(
        self, placed: Sequence[Placed], senses: Sequence[Sequence[int]], running: Sequence[bool]
    ) -> Candidates:
        table = padded(senses, 0)
        words = padded([target.words for target in placed], -1)
        return Candidates(words, table, self._sense_frames[table], self._sense_kinds[table], np.array(running))  # type: ignore[arg-type]

    def loss_inputs(self, examples: Sequence[Example]) -> tuple[Any, ...] | None:
        if not (gold := self.gold(examples, lambda frame: frame.name)):
            return None
        parsed, placed = gold
        numbering = self.numbering
        senses, right = [], []
        for target in placed:
            own = numbering.senses.get(target.frame.lexical_unit or "", ())
            senses.append(sorted({*self._spelt(parsed.words, target.words), *own}))
            allowed = self._allowed(parsed.words, target)
            right.append([sense in allowed for sense in senses[-1]])
        running = [is_complete(examples[target.document].reference) for target in placed]
        frames = np.array([numbering.frames[target.frame.name or ""] for target in placed])
        return parsed.syntax, self._candidates(placed, senses, running), frames, padded(right, 0).astype(bool)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        examples = list(examples)
        with_units = self.pairs(examples, lambda frame: Frame(frame.target, lexical_unit=frame.lexical_unit))
        from_text = self.pairs(examples)
        return {
            "frames_acc": frame_accuracy(with_units),
            "frames_acc_ambiguous": frame_accuracy(
                with_units, lambda frame: len(self.lexicon.units.get(frame.lexical_unit or "", ())) > 1
            ),
            "frames_acc_without_unit": frame_accuracy(self.pairs(examples, lambda frame: Frame(frame.target))),
            **frame_counts(from_text).scores("frames_from_text"),
            "frames_calibration_error": calibration_error(judged_frames(from_text)),
        }
