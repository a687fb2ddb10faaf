"""Train, dev and test sets, and the filter that keeps held-out sentences out of training."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from importlib.resources import files

from ..trees.brackets import unescape
from .archives import Folder
from .framenet import FrameNet
from .records import Record
from .treebank import read_treebank, tree_record

Sets = dict[str, list[Record]]

_DOCUMENTS = json.loads(files(__package__).joinpath("splits.json").read_bytes())
_LONG_TAIL = {0: "longtail-test", 50: "longtail-dev"}  # By sentence ID, modulo 100.
_OTHER_CHARACTERS = re.compile(r"[\W_]+")


def fingerprint(text: str) -> str:
    """The letters and digits, which two copies of a sentence share however they were tokenised."""
    return _OTHER_CHARACTERS.sub("", unescape(text)).lower()


def _part(corpus: str, file_name: str) -> str:
    for part, patterns in _DOCUMENTS[corpus].items():
        if any(fnmatch(file_name, pattern) for pattern in patterns):
            return part
    return "train"


def split_framenet(framenet: FrameNet) -> Sets:
    sets: Sets = {name: [] for name in ("fulltext-train", "fulltext-dev", "fulltext-test", *_LONG_TAIL.values())}
    for document, record in framenet.full_text():
        sets[f"fulltext-{_part('framenet', document)}"].append(record)
    _hold_out(sets, "fulltext")
    full_text = {fingerprint(record.text) for records in sets.values() for record in records}
    exemplars: dict[str, Record] = {}
    for record in framenet.exemplars():
        if fingerprint(record.text) in full_text:
            continue
        if long_tail := _LONG_TAIL.get(int(record.extra["id"]) % 100):
            sets[long_tail].append(record)
        elif known := exemplars.get(record.text):
            exemplars[record.text] = replace(known, frames=(*(known.frames or ()), *(record.frames or ())))
        else:
            exemplars[record.text] = record
    return {**sets, "exemplars-train": list(exemplars.values())}


def split_treebank(folder: Folder) -> Sets:
    sets: Sets = {"trees-train": [], "trees-dev": [], "trees-test": []}
    parts: dict[str, str] = {}
    for name, tree in read_treebank(folder):
        part = parts.get(name) or parts.setdefault(name, _part("masc", name))
        if part != "excluded" and (record := tree_record(tree, keep_brackets=part == "train")):
            sets[f"trees-{part}"].append(record)
    _hold_out(sets, "trees")
    return sets


def _hold_out(sets: Sets, corpus: str) -> None:
    """A corpus with none of the usual dev and test documents gives every tenth sentence to each."""
    if not sets[f"{corpus}-dev"] and not sets[f"{corpus}-test"]:
        records = sets[f"{corpus}-train"]
        sets[f"{corpus}-dev"], sets[f"{corpus}-test"] = records[4::10], records[9::10]
        sets[f"{corpus}-train"] = [record for at, record in enumerate(records) if at % 5 != 4]


def usable(sets: Sets) -> Sets:
    """The sets without the records that hold nothing to learn or score, and without leaks into training."""
    held_out = {fingerprint(record.text) for name in sets if not name.endswith("-train") for record in sets[name]}

    def kept(name: str, records: Iterable[Record]) -> Iterable[Record]:
        if name.startswith("longtail"):
            scored = (replace(r, frames=tuple(frame for frame in r.frames or () if frame.roles)) for r in records)
            return (record for record in scored if record.frames)
        annotated = (record for record in records if record.frames or record.trees)
        return (r for r in annotated if not name.endswith("-train") or fingerprint(r.text) not in held_out)

    return {name: list(kept(name, records)) for name, records in sets.items()}


def shortest_share(exemplars: Sequence[Record], share: float) -> list[Record]:
    """The shortest exemplars of each sense. Each has one annotation, so short ones teach most in a given time."""
    by_sense: dict[tuple[str | None, str | None], list[int]] = {}
    for at, record in sorted(enumerate(exemplars), key=lambda item: len(item[1].text)):
        for frame in record.frames or ():
            by_sense.setdefault((frame.lexical_unit, frame.name), []).append(at)
    kept = {at for sense in by_sense.values() for at in sense[: math.ceil(share * len(sense))]}
    return [exemplars[at] for at in sorted(kept)]
