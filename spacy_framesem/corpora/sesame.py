"""open-sesame's CoNLL-2009 files, which repeat a sentence for each of its frames."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..errors import InputError
from ..frames.frame import Frame, Role, join_adjacent, merge_pieces
from .columns import Block, word_places
from .files import located
from .records import Record

COLUMNS = 15
_WORD, _SENTENCE, _UNIT, _FRAME, _ROLE = 1, 6, 12, 13, 14
_EMPTY = "_"


def is_sesame(block: Block) -> bool:
    cells = block.lines[0].split("\t")
    return len(cells) == COLUMNS and cells[0] == "1" and "*" not in cells[_ROLE]


def read_sesame(blocks: Iterable[Block]) -> Iterator[Record | InputError]:
    """One record for each sentence. None is `complete`, since the files do not say whether it is."""
    records: dict[tuple[str, str], Record] = {}
    for block in blocks:
        try:
            with located(block.place):
                record = _record(block)
        except InputError as error:
            yield error
            continue
        known = records.get(key := (record.extra["id"], record.text))
        records[key] = replace(known, frames=(*(known.frames or ()), *(record.frames or ()))) if known else record
    yield from records.values()


def _record(block: Block) -> Record:
    columns = block.columns("\t")
    if len(columns) != COLUMNS:
        raise InputError(f"expected open-sesame's {COLUMNS} columns, not {len(columns)}")
    if not all(word.strip() for word in columns[_WORD]):
        raise InputError("a word of this sentence is empty")
    text, places = " ".join(columns[_WORD]), word_places(columns[_WORD])
    target = [at for at, unit in enumerate(columns[_UNIT]) if unit != _EMPTY]
    roles = _roles(columns[_ROLE], places)
    if not target:
        if roles:
            raise InputError("this sentence has roles but no target")
        return Record(text, (), extra={"id": columns[_SENTENCE][0]}, place=block.place)
    unit, name = columns[_UNIT][target[0]], columns[_FRAME][target[0]]
    if any(columns[_FRAME][at] != name for at in target):
        raise InputError("this copy of the sentence has two frames; open-sesame gives each its own copy")
    spans = join_adjacent(tuple(places[at] for at in target), text)
    frame = Frame(spans, None, unit) if name == _EMPTY else Frame(spans, name, unit, roles)
    return Record(text, (frame,), extra={"id": columns[_SENTENCE][0]}, place=block.place)


def _roles(tags: Iterable[str], places: Iterable[tuple[int, int]]) -> tuple[Role, ...]:
    pieces: list[Role] = []
    previous = "O"
    for at, (tag, (start, end)) in enumerate(zip(tags, places, strict=True), 1):
        if tag[:2] in ("B-", "S-") and tag[2:]:
            pieces.append(Role(tag[2:], ((start, end),)))
        elif tag[:2] == "I-" and previous in (tag, f"B-{tag[2:]}"):
            pieces[-1] = Role(tag[2:], ((pieces[-1].spans[0][0], end),))
        elif tag != "O":
            raise InputError(f"word {at} of this sentence has the tag {tag!r}; expected O, S-, B-, or I- after its B-")
        previous = tag
    return merge_pieces(pieces)
