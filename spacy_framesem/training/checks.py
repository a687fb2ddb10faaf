"""Find all that is wrong with training data, before training starts."""

import difflib
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.util import registry

from ..corpora.annotated import records_or_errors
from ..corpora.inventory import read_inventory
from ..corpora.records import Record
from ..corpora.splits import fingerprint
from ..errors import InputError, printable
from ..frames.extension import EMPTY
from ..frames.frame import Frame, Spans, text_of
from ..frames.lexicon import Lexicon
from ..tokens.records import example_of_record
from ..tokens.words import Words

_MISSPELT = 0.9  # A new frame's name that is this like a known one is taken for a slip.


@registry.callbacks("spacy-framesem.check_data.v1")
def check_data(train: str, dev: str, lexicon: str | None = None) -> Callable[[Language], Language]:
    """For [initialize.before_init]."""

    def before_init(nlp: Language) -> Language:
        known = read_inventory(Path(lexicon), nlp.lang or "") if lexicon else EMPTY
        checked_sets(nlp, [Path(train), Path(dev)], known, new_frames=not lexicon)
        return nlp

    return before_init


def checked_sets(nlp: Language, paths: Sequence[Path], known: Lexicon, *, new_frames: bool) -> list[list[Record]]:
    """The records of each file. Every fault is listed on standard error, and then any one of them stops the run.

    What is right but cannot be learnt is listed too, and stops nothing.
    new_frames: whether the data may bring frames that `known` lacks.
    """
    sets: list[list[Record]] = []
    earlier: dict[str, str] = {}
    bad = 0
    for path in paths:
        sets.append([])
        for item in records_or_errors(path):
            try:
                if isinstance(item, InputError):
                    raise item
                faults = _faults(nlp, item, known, new_frames, earlier)
                sets[-1].append(item)
            except InputError as error:
                faults = [str(error)]
            bad += bool(faults)
            for fault in faults:
                _tell(fault)
        earlier |= {fingerprint(record.text): record.place for record in sets[-1]}
    if bad:
        raise InputError(f"{bad} of the records must be put right before training; each is listed above")
    for path, records in zip(paths, sets, strict=True):
        if not any(record.frames for record in records):
            raise InputError(f"{path}: no record with a frame")
    return sets


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _faults(nlp: Language, record: Record, known: Lexicon, new_frames: bool, earlier: dict[str, str]) -> list[str]:
    words = Words.of([example_of_record(nlp, record).predicted])
    starts, ends = words.starts.tolist(), words.ends.tolist()
    edges = set(starts), set(ends)
    causes = []
    if record.frames is None and not record.trees:
        causes.append('it has no "frames", and so nothing to learn from')
    if (key := fingerprint(record.text)) and key in earlier:
        causes.append(f"the same sentence is in the training data, at {earlier[key]}")
    for frame in record.frames or ():
        causes += _unknown_names(frame, known, new_frames)
        for owner, spans in [("a target", frame.target), *((role.name, role.spans) for role in frame.roles or ())]:
            for start, end in spans:
                if start not in edges[0] or end not in edges[1]:
                    near = record.text[slice(*_widened(start, end, starts, ends))]
                    causes.append(
                        f"the span [{start}, {end}] of {owner}, {record.text[start:end]!r:.40}, "
                        f"begins or ends inside a token or in white space (the tokens there are {near!r:.60})"
                    )
    for note in () if causes else _unlearnable(record, words):
        _tell(f"{record.place}: note: {note}")
    return [f"{record.place}: {cause}" for cause in causes]


def _widened(start: int, end: int, starts: Sequence[int], ends: Sequence[int]) -> tuple[int, int]:
    first, last = bisect_right(ends, start), bisect_right(starts, end - 1) - 1
    return (starts[first], ends[last]) if first <= last else (start, start)


def _unknown_names(frame: Frame, known: Lexicon, new_frames: bool) -> Iterator[str]:
    if not frame.name:
        if frame.roles:
            yield "a frame has roles but no name"
        return
    is_new = frame.name not in known.roles
    if is_new and new_frames and not difflib.get_close_matches(frame.name.capitalize(), known.roles, cutoff=_MISSPELT):
        return
    for roles in [()] if is_new else ([role.name] for role in frame.roles or ()):
        try:
            known.check(frame.name, roles)
        except InputError as error:
            yield f"{error}; if it is new, list it in the YAML file of frames"


def _unlearnable(record: Record, words: Words) -> Iterator[str]:
    def segments(spans: Spans) -> set[int]:
        return set(words.segment_of[words.under(0, spans)].tolist())

    frames = record.frames or ()
    for one, other in _overlaps([span for target in {frame.target for frame in frames} for span in target]):
        yield f"the targets at {list(one)} and {list(other)} overlap, so only the longer is learnt as a target"
    for frame in frames:
        target = text_of(frame.target, record.text)
        for one, other in _overlaps([span for role in frame.roles or () for span in role.spans]):
            yield f"the roles of {target!r} at {list(one)} and {list(other)} overlap, so only the first is learnt"
        for role in frame.roles or ():
            if len(segments((*frame.target, *role.spans))) > 1:
                yield f"the {role.name} of {target!r} leaves its target's sentence, so it is not learnt"


def _overlaps(spans: list[tuple[int, int]]) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    return ((one, other) for one, other in pairwise(sorted(spans)) if other[0] < one[1])
