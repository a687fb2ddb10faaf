"""Our JSON Lines: one record for each text, as output, training data and gold."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..frames.frame import Frame, frame_from_json, frame_to_json
from ..frames.frame import field as checked
from ..trees.brackets import read_trees, write_tree
from ..trees.tree import Tree
from .files import ENCODING, located, written_whole

FORMAT_VERSION = 1
_OWN_FIELDS = {"framesem_format", "text", "frames", "complete", "trees", "predicted_trees"}
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Record:
    """
    frames: None if the text was never annotated.
    complete: whether `frames` has every target of the text.
    trees: gold trees, one for each sentence.
    predicted_trees: a parser's trees, kept so that training need not parse again.
    extra: the input's other fields, such as "id".
    place: where the record was read, for error messages.
    """

    text: str
    frames: tuple[Frame, ...] | None = None
    complete: bool = False
    trees: tuple[Tree, ...] = ()
    predicted_trees: tuple[Tree, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    place: str = field(default="a record", compare=False)


def record_to_line(record: Record) -> str:
    data = {**record.extra, "text": record.text}
    if record.frames is not None:
        data["frames"] = [frame_to_json(frame, record.text) for frame in record.frames]
    if record.complete:
        data["complete"] = True
    for key, trees in (("trees", record.trees), ("predicted_trees", record.predicted_trees)):
        if trees:
            data[key] = [write_tree(tree) for tree in trees]
    return json.dumps({**data, "framesem_format": FORMAT_VERSION}, ensure_ascii=False) + "\n"


def record_from_line(line: bytes, place: str) -> Record:
    with located(place):
        try:
            data = json.loads(line.decode(ENCODING), strict=False)
        except json.JSONDecodeError as error:
            raise InputError(f"not JSON ({error.msg}, column {error.colno}); each line holds one record") from None
        except RecursionError:
            raise InputError("the JSON is nested too deeply") from None
        text = checked(data, "text", str, of="the record", required=True)
        if (b"\\ud" in line or b"\\uD" in line) and _SURROGATE.search(json.dumps(data, ensure_ascii=False)):
            raise InputError("the record holds half of a surrogate pair, which is no character")
        if isinstance(version := data.get("framesem_format"), int) and version > FORMAT_VERSION:
            raise InputError(f"the record has format {version}: upgrade spacy-framesem to read it")
        frames = checked(data, "frames", list, of="the record")
        return Record(
            text=text,
            frames=None if frames is None else tuple(frame_from_json(frame, text) for frame in frames),
            complete=bool(checked(data, "complete", bool, of="the record")),
            trees=_trees(data, "trees"),
            predicted_trees=_trees(data, "predicted_trees"),
            extra={key: value for key, value in data.items() if key not in _OWN_FIELDS},
            place=place,
        )


def _trees(data: dict[str, Any], key: str) -> tuple[Tree, ...]:
    trees = checked(data, key, list, of="the record") or ()
    with located(f'"{key}"'):
        return tuple(read_trees("\n".join(map(str, trees))))


def read_lines(path: Path) -> Iterator[tuple[bytes, str]]:
    """Each line that is not blank, with its place."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.removeprefix(b"\xef\xbb\xbf").strip():
                yield line, f"{path}: line {number}"


def read_records(path: Path) -> Iterator[Record]:
    return (record_from_line(line, place) for line, place in read_lines(path))


def write_records(path: Path, records: Iterable[Record]) -> int:
    count = 0
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            file.write(record_to_line(record))
            count += 1
    return count
