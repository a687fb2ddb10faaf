"""Conditions on one value, written as in spaCy's matchers: a literal, or {"IN": [...]}, {"REGEX": ...}, {">=": 0.5}."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from ..errors import InputError
from ..frames.lexicon import suggestion

Test = Callable[[Any], Any]

_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt, "==": operator.eq}
_LISTS = ("IN", "NOT_IN")
_KINDS = {str: "a string", bool: "True or False", float: "a number"}


def check_keys(given: Any, known: Collection[str], owner: str) -> None:
    if not isinstance(given, Mapping):
        raise InputError(f"{owner} must be a dict, not {given!r:.40}")
    for key in given:
        if key not in known:
            raise InputError(f"unknown key {key!r} in {owner}{suggestion(str(key), known)}")


def literals(condition: Any) -> Iterable[Any]:
    """The values that a checked condition names."""
    if not isinstance(condition, Mapping):
        return [condition]
    return [value for key in _LISTS for value in condition.get(key, ())]


def test_of(key: str, condition: Any, kind: type, *, any_case: bool = False) -> Test:
    """A missing value, None, passes NOT_IN and nothing else."""

    def folded(value: Any) -> Any:
        return value.lower() if any_case and value else value

    def checked(value: Any) -> Any:
        if not isinstance(value, (int, float) if kind is float else kind):
            raise InputError(f"{key} takes {_KINDS[kind]}, not {value!r:.40}")
        return folded(value)

    def part(name: str, operand: Any) -> Test:
        if name in _LISTS:
            if not isinstance(operand, list | tuple | set | frozenset):
                raise InputError(f"{name} of {key} takes a list, not {operand!r:.40}")
            values = set(map(checked, operand))
            return lambda value: (folded(value) in values) == (name == "IN")
        checked(operand)
        if name != "REGEX":
            return lambda value: _COMPARISONS[name](value, operand)
        try:
            search = re.compile(operand, re.IGNORECASE if any_case else 0).search
        except re.error as error:
            raise InputError(f"the REGEX of {key} is not valid: {error}") from None
        return lambda value: value is not None and search(value)

    if not isinstance(condition, Mapping):
        return part("IN", [condition])
    check_keys(condition, [*_LISTS, *{str: ["REGEX"], float: _COMPARISONS}.get(kind, ())], f"the condition on {key}")
    parts = [part(name, operand) for name, operand in condition.items()]
    return lambda value: all(test(value) for test in parts)
