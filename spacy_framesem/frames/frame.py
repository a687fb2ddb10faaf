"""A frame and its roles, in character offsets, and their JSON form."""

from typing import Any, NamedTuple

from ..errors import InputError

Spans = tuple[tuple[int, int], ...]


class Role(NamedTuple):
    name: str
    spans: Spans
    core: bool = False
    score: float = 1.0


class Frame(NamedTuple):
    """`name` and `roles` are None while nothing is known about them."""

    target: Spans
    name: str | None = None
    lexical_unit: str | None = None
    roles: tuple[Role, ...] | None = None
    score: float = 1.0


def text_of(spans: Spans, text: str) -> str:
    return " ".join(text[start:end] for start, end in spans)


def join_adjacent(spans: Spans, text: str) -> Spans:
    """Make one span of those that only white space separates."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def merge_pieces(roles: list[Role]) -> tuple[Role, ...]:
    """Make one role, as likely as its weakest piece, of all that share a name."""
    merged: dict[str, Role] = {}
    for role in roles:
        if known := merged.get(role.name):
            spans = tuple(sorted({*known.spans, *role.spans}))
            role = known._replace(spans=spans, score=min(known.score, role.score))
        merged[role.name] = role
    return tuple(merged.values())


def frame_to_json(frame: Frame, text: str) -> dict[str, Any]:
    def place(spans: Spans) -> dict[str, Any]:
        return {"text": text_of(spans, text), "spans": [list(span) for span in spans]}

    data: dict[str, Any] = {
        "name": frame.name,
        "lexical_unit": frame.lexical_unit,
        "score": round(frame.score, 4),
        "target": place(frame.target),
    }
    if frame.roles is not None:
        data["roles"] = [
            {"name": role.name, **place(role.spans), "core": role.core, "score": round(role.score, 4)}
            for role in frame.roles
        ]
    return data


def frame_from_json(data: Any, text: str) -> Frame:
    target = field(data, "target", dict, of="a frame", required=True)
    roles = field(data, "roles", list, of="a frame")
    return Frame(
        target=_spans(target, text, of="a target"),
        name=field(data, "name", str, of="a frame"),
        lexical_unit=field(data, "lexical_unit", str, of="a frame"),
        roles=None if roles is None else merge_pieces([_role(role, text) for role in roles]),
        score=_score(data, of="a frame"),
    )


def field(data: Any, key: str, kind: Any, *, of: str, required: bool = False) -> Any:
    """The value under `key` of a JSON object, checked against `kind`."""
    if not isinstance(data, dict):
        raise InputError(f"{of} must be an object, not {data!r:.40}")
    value = data.get(key)
    if value is None and required:
        raise InputError(f'{of} has no "{key}"')
    if value is not None and not isinstance(value, kind):
        names = {dict: "an object", str: "a string", bool: "true or false", int | float: "a number"}
        raise InputError(f'"{key}" of {of} must be {names.get(kind, "a list")}, not {value!r:.40}')
    return value


def _role(data: Any, text: str) -> Role:
    name = field(data, "name", str, of="a role", required=True)
    of = f"the role {name!r}"
    return Role(name, _spans(data, text, of=of), bool(field(data, "core", bool, of=of)), _score(data, of=of))


def _score(data: Any, *, of: str) -> float:
    score = field(data, "score", int | float, of=of)
    if score is not None and not 0 <= score <= 1:
        raise InputError(f'"score" of {of} must lie between 0 and 1, not {score}')
    return 1.0 if score is None else float(score)


def _spans(data: Any, text: str, *, of: str) -> Spans:
    spans = field(data, "spans", list | tuple, of=of, required=True)
    if not spans:
        raise InputError(f"{of} has no span")
    for span in spans:
        if not (isinstance(span, list | tuple) and [type(offset) for offset in span] == [int, int]):
            raise InputError(f"a span of {of} must be [start, end], not {span!r:.40}")
        if not 0 <= span[0] < span[1] <= len(text):
            raise InputError(f"the span {list(span)} of {of} is empty or outside the text's {len(text)} characters")
        if text[span[0] : span[1]].isspace():
            raise InputError(f"the span {list(span)} of {of} holds only white space")
    return tuple((start, end) for start, end in spans)
