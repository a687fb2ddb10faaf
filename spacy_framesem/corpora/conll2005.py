"""CoNLL-2005's columns of PropBank propositions.

Each proposition is a frame named PREDICATE, whose lexical unit is the lemma with its sense, as in "give.01", or with
".v". Every argument label is a role, C-A1 and R-A0 included.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from ..frames.frame import Frame, Role, merge_pieces
from ..frames.lexicon import PREDICATE
from ..trees.brackets import MAX_DEPTH, escape, unescape
from ..trees.places import find_words
from ..trees.tree import ROOT_LABELS, Phrase, Tree
from .columns import Block, word_places
from .files import located
from .records import Record

NO_WORD = "_"  # Stands for each word of a file that has only the lemmas and the propositions.
_EMPTY, _VERB, _ROOT = "-", "V", "S1"
_CELL = re.compile(r"((?:\([^()*\s]+)*)\*((?:[^()*\s]*\))*)")
_SENSE = re.compile(r"\d\d|XX")
_CORE = re.compile(r"(?:[CR]-)?A[0-9A]")
_LABEL = re.compile(r"[^()*\s]+")


def read_conll2005(blocks: Iterable[Block], losses: Counter[str]) -> Iterator[Record | InputError]:
    """`losses` counts what records cannot hold."""
    for block in blocks:
        try:
            with located(block.place):
                yield _record(block, losses)
        except InputError as error:
            yield error


def _record(block: Block, losses: Counter[str]) -> Record:
    """People paste the task's columns in several orders, so each is known by its cells. Only the last ones are fixed."""
    columns = block.columns(None)
    plain = [at for at, column in enumerate(columns) if not at or not all(map(_CELL.fullmatch, column))]
    lemmas, propositions = columns[plain[-1]], columns[plain[-1] + 1 :]
    verbs = [at for at, lemma in enumerate(lemmas) if lemma != _EMPTY]
    if len(verbs) != len(propositions):
        raise InputError(
            f"column {plain[-1] + 1} should have a lemma for each column of arguments after it, "
            f"but has {len(verbs)} for {len(propositions)}"
        )
    words = tuple(map(unescape, columns[0])) if plain[-1] else (NO_WORD,) * len(lemmas)
    others = [columns[at] for at in plain[1:-1]]
    senses = next((c for c in others if all(cell == _EMPTY or _SENSE.fullmatch(cell) for cell in c)), None)
    tags = next((column for column in others if column is not senses), None)
    bracketed = [_phrases(columns[at]) for at in range(plain[-1]) if at not in plain]
    parse = max((some for some in bracketed if some and some[0][:2] == (0, len(words))), key=len, default=None)
    trees = (Tree(words, tags, _below_root(parse or ())),) if tags else ()
    if unread := len(others) + len(bracketed) - bool(senses) - bool(tags) - bool(tags and parse):
        losses["columns of entities, chunks or clauses, counted by sentence"] += unread
    places = word_places(words)
    frames = []
    for verb, column in zip(verbs, propositions, strict=True):
        sense = senses[verb] if senses and senses[verb] != _EMPTY else "v"
        frames.append(_frame(_phrases(column), verb, f"{lemmas[verb]}.{sense}", places, losses))
    given = trees if parse else ()
    return Record(" ".join(words), tuple(frames), complete=True, trees=trees, predicted_trees=given, place=block.place)


def _below_root(phrases: Sequence[Phrase]) -> tuple[Phrase, ...]:
    return tuple(phrases[1:] if phrases and phrases[0].label in {_ROOT, *ROOT_LABELS} else phrases)


def _frame(
    arguments: Sequence[Phrase], verb: int, unit: str, places: Sequence[tuple[int, int]], losses: Counter[str]
) -> Frame:
    target, roles = [], []
    for start, end, label in arguments:
        span = places[start][0], places[end - 1][1]
        if label.removeprefix("C-") == _VERB:
            target.append(span)
        else:
            roles.append(Role(label, (span,), bool(_CORE.fullmatch(label))))
    if not target or target[0][0] != places[verb][0]:
        losses["V spans that are missing, or do not begin at their lemma"] += 1
        target = [places[verb]]
    return Frame(tuple(target), PREDICATE, unit, merge_pieces(roles))


def _phrases(cells: Sequence[str]) -> list[Phrase]:
    """The spans of a column such as (A0* * *), in preorder."""
    phrases: list[Phrase] = []
    unclosed: list[int] = []
    for at, cell in enumerate(cells):
        openings, _, closings = cell.partition("*")
        for label in openings.split("(")[1:]:
            unclosed.append(len(phrases))
            phrases.append(Phrase(at, at, label))
        if len(unclosed) > MAX_DEPTH:
            raise InputError(f"this sentence is nested over {MAX_DEPTH} deep")
        if closings.count(")") > len(unclosed):
            raise InputError(f"word {at + 1} of this sentence closes a bracket that was never opened")
        for _ in range(closings.count(")")):
            number = unclosed.pop()
            phrases[number] = phrases[number]._replace(end=at + 1)
    if unclosed:
        raise InputError(f"({phrases[unclosed[0]].label} at word {phrases[unclosed[0]].start + 1} is never closed")
    return phrases


def conll2005_text(record: Record, losses: Counter[str]) -> str:
    """The columns: word, tag and tree where the record has a tree, then sense, lemma and the propositions.

    `losses` counts what the columns cannot hold.
    """
    trees = record.trees or record.predicted_trees
    places = find_words(trees, record.text) if trees else [word.span() for word in re.finditer(r"\S+", record.text)]
    words = [escape(record.text[start:end]) for start, end in places]
    _count_losses(record, places, losses)
    senses, lemmas, propositions = [_EMPTY] * len(words), [_EMPTY] * len(words), []
    starts, ends = ({place[side]: at + side for at, place in enumerate(places)} for side in range(2))
    for frame in sorted(record.frames or (), key=lambda frame: frame.target):
        arguments = _arguments(frame, starts, ends, losses)
        if not arguments or arguments[0].label != _VERB or lemmas[verb := arguments[0].start] != _EMPTY:
            losses["frames whose target is not whole words, or shares its first word with another"] += 1
            continue
        lemma, dot, sense = (frame.lexical_unit or "").rpartition(".")
        lemmas[verb] = escape(lemma if dot else sense or words[verb])
        senses[verb] = sense if _SENSE.fullmatch(sense) else _EMPTY
        propositions.append(_cells(sorted(arguments), len(words)))
    columns = [words, *_tree_columns(trees), senses, lemmas, *propositions]
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def _count_losses(record: Record, places: Sequence[tuple[int, int]], losses: Counter[str]) -> None:
    frames = record.frames or ()
    losses.update(
        +Counter(
            {
                "the spacing of texts": record.text != " ".join(record.text[start:end] for start, end in places),
                "other fields, such as IDs": len(record.extra),
                "second sets of trees": bool(record.trees) and record.predicted_trees not in ((), record.trees),
                "that a record is not complete": not record.complete,
                "the names of frames": sum(frame.name != PREDICATE for frame in frames),
                "the scores and contexts of frames": sum(frame.score != 1 or bool(frame.context) for frame in frames),
            }
        )
    )


def _arguments(frame: Frame, starts: dict[int, int], ends: dict[int, int], losses: Counter[str]) -> list[Phrase]:
    """The target's pieces, and then those of the roles."""
    labelled = [(span, f"C-{_VERB}" if at else _VERB) for at, span in enumerate(frame.target)]
    labelled += [(span, role.name) for role in frame.roles or () for span in role.spans]
    arguments: list[Phrase] = []
    for (start, end), label in labelled:
        if start not in starts or end not in ends or not _LABEL.fullmatch(label):
            losses["spans that are not whole words, or whose label has a space, bracket or star"] += 1
        elif any(starts[start] < other.end and other.start < ends[end] for other in arguments):
            losses["roles that overlap their target or another role"] += 1
        else:
            arguments.append(Phrase(starts[start], ends[end], label))
    return arguments


def _tree_columns(trees: Sequence[Tree]) -> list[list[str]]:
    if not trees:
        return []
    tags: list[str] = []
    phrases = [Phrase(0, sum(len(tree.words) for tree in trees), _ROOT)]
    for tree in trees:
        phrases += [Phrase(len(tags) + start, len(tags) + end, escape(label)) for start, end, label in tree.phrases]
        tags += tree.tags
    return [tags, _cells(phrases, len(tags))] if len(phrases) > 1 else [tags]


def _cells(phrases: Sequence[Phrase], size: int) -> list[str]:
    cells = ["*"] * size
    for start, end, label in reversed(phrases):
        cells[start] = f"({label}{cells[start]}"
        cells[end - 1] += ")"
    return cells
