"""Frames as JSON."""

from typing import Annotated, Any

import msgspec

from ..errors import InputError
from .frame import Context, Frame, Head, Link, Role, Spans, merge_pieces, text_of

_Score = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Spans = Annotated[Spans, msgspec.Meta(min_length=1)]


class _Place(msgspec.Struct):
    spans: _Spans


class _Head(_Place):
    lemma: str = ""
    ent_type: str | None = None


class _Role(_Place):
    name: str
    core: bool | None = None
    score: _Score | None = None
    head: _Head | None = None
    phrase_type: str | None = None


class _Parent(msgspec.Struct):
    target: _Place
    name: str | None
    role: str


class _Alternative(msgspec.Struct):
    name: str
    score: _Score


class _Frame(msgspec.Struct):
    target: _Place
    name: str | None = None
    lexical_unit: str | None = None
    roles: list[_Role] | None = None
    score: _Score | None = None
    alternatives: tuple[_Alternative, ...] = ()
    sentence: tuple[int, int] | None = None
    negated: bool | None = False
    modal: str | None = None
    parent: _Parent | None = None


def frame_to_json(frame: Frame, text: str) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": frame.name,
        "lexical_unit": frame.lexical_unit,
        "score": round(frame.score, 4),
        "target": _place(frame.target, text),
    }
    if frame.roles is not None:
        data["roles"] = [_role_to_json(role, text) for role in frame.roles]
    if frame.context:
        sentence, negated, modal, link = frame.context
        parent = link and {"name": link.name, "target": _place(link.target, text), "role": link.role}
        data.update(negated=negated, modal=modal, parent=parent, sentence=list(sentence))
    if frame.alternatives:
        data["alternatives"] = [{"name": name, "score": round(score, 4)} for name, score in frame.alternatives]
    return data


def _role_to_json(role: Role, text: str) -> dict[str, Any]:
    data = {"name": role.name, **_place(role.spans, text), "core": role.core, "score": round(role.score, 4)}
    if role.head:
        head = {**_place((role.head.span,), text), "lemma": role.head.lemma}
        if role.head.ent_type is not None:
            head["ent_type"] = role.head.ent_type
        data.update(head=head, phrase_type=role.phrase_type)
    return data


def _place(spans: Spans, text: str) -> dict[str, Any]:
    return {"text": text_of(spans, text), "spans": [[start, end] for start, end in spans]}


def frames_from_json(data: Any, text: str) -> tuple[Frame, ...]:
    try:
        return tuple([_frame(frame, text) for frame in msgspec.convert(data, list[_Frame])])
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$", "`frames")
        raise InputError(cause if "`frames" in cause else f"{cause} - at `frames`") from None


def _frame(frame: _Frame, text: str) -> Frame:
    parent = frame.parent
    link = Link(_checked(parent.target.spans, text, "a parent"), parent.name, parent.role) if parent else None
    return Frame(
        _checked(frame.target.spans, text, "a target"),
        frame.name,
        frame.lexical_unit,
        None if frame.roles is None else merge_pieces([_role(role, text) for role in frame.roles]),
        1.0 if frame.score is None else frame.score,
        tuple([(other.name, other.score) for other in frame.alternatives]),
        frame.sentence
        and Context(_checked((frame.sentence,), text, "a sentence")[0], frame.negated, frame.modal, link),
    )


def _role(role: _Role, text: str) -> Role:
    given = role.head
    head = Head(_checked(given.spans, text, "a head")[0], given.lemma, given.ent_type) if given else None
    score = 1.0 if role.score is None else role.score
    return Role(role.name, _checked(role.spans, text, "a role"), bool(role.core), score, head, role.phrase_type)


def _checked(spans: Spans, text: str, owner: str) -> Spans:
    """The spans in text order."""
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"the span [{start}, {end}] of {owner} is empty or outside the text's {len(text)} characters"
            )
        if text[start].isspace() and text[start:end].isspace():
            raise InputError(f"the span [{start}, {end}] of {owner} holds only white space")
    return spans if len(spans) == 1 else tuple(sorted(spans))
