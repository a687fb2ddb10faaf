"""The `frame_roles` component: the spans that fill each frame's roles."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..frames.frame import Frame, Role, merge_pieces
from ..frames.lexicon import Lexicon
from ..nn.arguments import Arguments
from ..nn.predicates import Predicates
from ..nn.roles import LabelledSpans
from ..scoring.calibration import calibration_error
from ..scoring.frames import end_to_end_counts, judged_roles, semeval_counts
from ..scoring.propositions import proposition_scores
from ..tokens.frames import is_complete
from .frame_head import FrameHead, Frames, Placed
from .grouping import by_length, group_of, padded
from .tree_encoder import Parsed

GROUP_WORDS = 2048
THRESHOLD = 0.35
PIECE_THRESHOLD = 0.5
PREPOSITIONAL = "PP"


class RoleLabeller(FrameHead):
    """`cfg["threshold"]` is the least probability of a role, and `cfg["piece_threshold"]` that of its further spans."""

    tables = {
        "backbone.frames.weight": ["frames"],
        "backbone.units.weight": ["units"],
        "elements.weight": ["elements"],
        "names.weight": ["role_names"],
        "transitions": ["role_names", "role_names"],
    }

    def sizes(self) -> dict[str, int]:
        numbering = self.numbering
        return {
            "node_width": self.upstream.module.node_width,
            "frames": len(numbering.frames),
            "units": len(numbering.units) + 1,
            "elements": numbering.element_count,
            "names": len(numbering.role_names) + 1,
        }

    def use_lexicon(self, lexicon: Lexicon) -> None:
        super().use_lexicon(lexicon)
        numbering = self.numbering
        self._elements = padded(numbering.elements, 0)
        self._names = padded([[numbering.role_names[role] for role in roles] for roles in numbering.frame_roles], 0)

    def predict(self, docs: Sequence[Doc]) -> list[Frames | None]:
        """A frame that already has roles keeps them."""
        return self.filled_in(docs, lambda frame: frame.name and not frame.roles)

    def fill(self, parsed: Parsed, placed: Sequence[Placed]) -> Iterator[tuple[Placed, Frame]]:
        for name in {target.frame.name or "" for target in placed}:
            self.lexicon.check(name)
        batches = list(self._groups(parsed, placed, [True] * len(placed)))
        outputs = self.model.predict((parsed.syntax, parsed.graph, [group for _, group in batches]))
        for (targets, group), ((spans, labels), probabilities) in zip(batches, outputs, strict=True):
            offsets = group.sentence.positions[:, 0].tolist()
            columns = (tensor.tolist() for tensor in (spans.counts, probabilities, spans.first, spans.last, labels))
            for target, offset, count, *found in zip(targets, offsets, *columns, strict=True):
                yield target, self._with_roles(target.frame, parsed, offset, list(zip(*found, strict=True))[:count])

    def _with_roles(
        self, frame: Frame, parsed: Parsed, offset: int, pieces: list[tuple[float, int, int, int]]
    ) -> Frame:
        """pieces: each span's probability, its first and last word from `offset`, and its role."""
        names = self.numbering.frame_roles[self.numbering.frames[frame.name or ""]]
        first_bar, further_bar = self.cfg.get("threshold", THRESHOLD), self.cfg.get("piece_threshold", PIECE_THRESHOLD)
        roles: list[Role] = []
        seen, stranded = set(), []
        for probability, first, last, label in sorted(pieces, reverse=True):
            if probability >= (further_bar if label in seen else first_bar) and label < len(names):
                seen.add(label)
                span = parsed.words.span(offset + first, offset + last)
                core = self.lexicon.is_core(frame.name, names[label])
                roles.append(Role(names[label], (span,), core, frame.score * self.calibrated(probability)))
                if first == last and span not in frame.target and parsed.stands_alone(offset + first, PREPOSITIONAL):
                    stranded.append((span,))
        # A stranded preposition, as in "was looked for", can only be a further piece of a role.
        merged = merge_pieces(sorted(roles, key=lambda role: role.spans))
        merged = tuple(role for role in merged if role.spans not in stranded) if stranded else merged
        return Frame(frame.target, frame.name, frame.lexical_unit, merged, frame.score, frame.alternatives)

    def _groups(
        self, parsed: Parsed, placed: Sequence[Placed], running: Sequence[bool]
    ) -> Iterator[tuple[list[Placed], Predicates]]:
        words, numbering = parsed.words, self.numbering
        target_words = padded([target.words for target in placed], -1)
        segments = words.segment_of[target_words[:, 0]]
        frames = np.array([numbering.frames[target.frame.name or ""] for target in placed])
        units = np.array([numbering.units.get(target.frame.lexical_unit or "", 0) for target in placed])
        genres = np.array(running, dtype=np.int64)
        for rows in by_length(np.diff(words.segments)[segments], GROUP_WORDS):
            most = max(1, int((self._names[frames[rows]] > 0).sum(1).max()))
            arrays: Any = target_words[rows], frames[rows], units[rows], genres[rows]
            roles: Any = self._elements[frames[rows], :most], self._names[frames[rows], :most]
            sentence, tree = (group_of(bounds, segments[rows]) for bounds in (words.segments, parsed.nodes.trees))
            yield [placed[row] for row in rows.tolist()], Predicates(sentence, tree, *arrays, *roles)

    def loss_inputs(self, examples: Sequence[Example]) -> tuple[Any, ...] | None:
        if not (gold := self.gold(examples, lambda frame: frame.name and frame.roles is not None)):
            return None
        parsed, placed = gold
        running = [is_complete(examples[target.document].reference) for target in placed]
        groups, golds = [], []
        for targets, group in self._groups(parsed, placed, running):
            spans = [self._gold_spans(parsed, target) for target in targets]
            first, last, labels = (padded([[span[column] for span in row] for row in spans], 0) for column in range(3))
            groups.append(group)
            golds.append(LabelledSpans(Arguments(first, last, np.array(list(map(len, spans)))), labels))  # type: ignore[arg-type]
        return parsed.syntax, parsed.graph, groups, golds

    def _gold_spans(self, parsed: Parsed, target: Placed) -> list[tuple[int, int, int]]:
        """(first word, last word, role) of the spans that lie in the target's segment and overlap no earlier one."""
        words = parsed.words
        segment = words.segment_of[target.words[0]]
        start, end = words.segments[segment : segment + 2].tolist()
        names = self.numbering.frame_roles[self.numbering.frames[target.frame.name or ""]]
        kept: list[tuple[int, int, int]] = []
        for span, name in sorted((span, role.name) for role in target.frame.roles or () for span in role.spans):
            under = words.under(target.document, (span,))
            if under and under[0] >= start + (kept[-1][1] + 1 if kept else 0) and under[-1] < end:
                kept.append((under[0] - start, under[-1] - start, names.index(name)))
        return kept

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        examples = list(examples)
        given = self.pairs(
            examples, lambda frame: frame._replace(roles=None) if frame.name in self.lexicon.roles else None
        )
        from_text = self.pairs(examples)
        return {
            **semeval_counts(given, self.lexicon, with_frames=False).scores("roles"),
            **proposition_scores(given),
            **end_to_end_counts(from_text).scores("end_to_end"),
            **semeval_counts(from_text, self.lexicon, with_frames=True).scores("full_structure"),
            "roles_calibration_error": calibration_error(judged_roles(from_text)),
        }
