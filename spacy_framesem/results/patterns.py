"""One pattern of the matcher, checked against the lexicon and ready to run."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from ..errors import InputError
from ..frames.lexicon import Lexicon, suggestion
from .conditions import Test, check_keys, literals, test_of
from .views import FrameView, RoleView

Roles = dict[str, RoleView]


def _entity_type(role: RoleView) -> str | None:
    if not role.passage.has_entities:
        raise InputError(
            "ENT_TYPE needs entity types, and this text has none. Add an entity recogniser to the pipeline, "
            "or parse with `--with en_core_web_sm`."
        )
    return role.head and role.head.ent_type_


# For each key: how to get the value, its type, and whether capitals are ignored.
_Keys = Mapping[str, tuple[Callable[[Any], Any], type, bool]]
_ROLE_KEYS: _Keys = {
    "ENT_TYPE": (_entity_type, str, False),
    "TEXT": (attrgetter("text"), str, False),
    "LOWER": (attrgetter("text"), str, True),
    "LEMMA": (attrgetter("lemma"), str, True),
    "PHRASE_TYPE": (attrgetter("phrase_type"), str, False),
    "SCORE": (attrgetter("score"), float, False),
}


def _negated(frame: FrameView) -> bool:
    if frame.negated is None:
        raise InputError("negation is known only in English, so this text cannot be searched by it")
    return frame.negated


_FRAME_KEYS: _Keys = {
    "LEXICAL_UNIT": (attrgetter("lexical_unit"), str, False),
    "NEGATED": (_negated, bool, False),
    "SCORE": (attrgetter("score"), float, False),
}
_OTHER_KEYS = ["FRAME", "INHERITED", "ROLES", "MODAL", "ALTERNATIVE", "PARENT"]
_REQUIRED, _OPTIONAL, _ABSENT = "1", "?", "!"


def _tests(conditions: Mapping[str, Any], keys: _Keys) -> list[Test]:
    def on_object(key: str) -> Test:
        value_of, kind, any_case = keys[key]
        test = test_of(key, conditions[key], kind, any_case=any_case)
        return lambda view: test(value_of(view))

    return [on_object(key) for key in keys if key in conditions]


class Pattern:
    """`frames` holds each frame that can match, with its own names for the pattern's roles."""

    def __init__(self, pattern: Mapping[str, Any], lexicon: Lexicon, *, of_parent: bool = False) -> None:
        check_keys(pattern, [*_FRAME_KEYS, *_OTHER_KEYS, *(["ROLE"] if of_parent else [])], "a pattern")
        self._lexicon = lexicon
        roles = pattern.get("ROLES", {})
        if not isinstance(roles, Mapping):
            raise InputError(f'ROLES takes a dict, such as {{"Buyer": {{}}}}, not {roles!r:.40}')
        self.frames = self._frames(pattern, [*roles, *([pattern["ROLE"]] if "ROLE" in pattern else [])])
        self._roles = {name: self._role(name, conditions) for name, conditions in roles.items()}
        self._holder = pattern.get("ROLE")
        self._tests = _tests(pattern, _FRAME_KEYS)
        for unit in literals(pattern.get("LEXICAL_UNIT", {})):
            if unit not in lexicon.units:
                raise InputError(f"unknown lexical unit {unit!r}{suggestion(unit, lexicon.units)}")
        if (modal := pattern.get("MODAL", ...)) is None or isinstance(modal, bool):
            self._tests.append(lambda frame: bool(frame.modal) == bool(modal))
        elif "MODAL" in pattern:
            self._tests += _tests(pattern, {"MODAL": (attrgetter("modal"), str, True)})
        if "ALTERNATIVE" in pattern:
            others = set(self._named("ALTERNATIVE", pattern["ALTERNATIVE"]))
            self._tests.append(lambda frame: any(other.name in others for other in frame.alternatives))
        if (parent := pattern.get("PARENT", ...)) is None or isinstance(parent, bool):
            self._tests.append(lambda frame: bool(frame.parent) == bool(parent))
        elif "PARENT" in pattern:
            self._tests.append(Pattern(parent, lexicon, of_parent=True)._holds)

    def _named(self, key: str, condition: Any) -> list[str]:
        test = test_of(key, condition, str)
        for name in literals(condition):
            self._lexicon.check(name)
        if not (names := list(filter(test, self._lexicon.roles))):
            raise InputError(f"no frame fits {key} {condition!r}")
        return names

    def _frames(self, pattern: Mapping[str, Any], roles: list[str]) -> dict[str, dict[str, set[str]]]:
        lexicon = self._lexicon
        named = self._named("FRAME", pattern.get("FRAME", {}))
        known = {role for name in named for role in lexicon.roles[name]}
        for role in roles:
            if role not in known:
                owner = f"the frame {named[0]} has no" if len(named) == 1 else "none of the frames has a"
                raise InputError(f"{owner} role {role!r}{suggestion(str(role), known)}")
        frames: dict[str, dict[str, set[str]]] = {}
        for name in named:
            own = {name: {role: {role} for role in lexicon.roles[name]}}
            for heir, names in (lexicon.heirs(name) if pattern.get("INHERITED") else own).items():
                earlier = frames.get(heir, {})
                frames[heir] = {role: earlier.get(role, set()) | names.get(role, set()) for role in roles}
        return frames

    @staticmethod
    def _role(name: str, conditions: Mapping[str, Any]) -> tuple[str, list[Test]]:
        check_keys(conditions, [*_ROLE_KEYS, "OP"], f"the conditions on {name}")
        if (need := conditions.get("OP", _REQUIRED)) not in (_REQUIRED, _OPTIONAL, _ABSENT):
            raise InputError(f'OP of {name} is "?" for a role that may be missing or "!" for one that must be')
        return need, _tests(conditions, _ROLE_KEYS)

    def match(self, frame: FrameView) -> Roles | None:
        """The roles that fit, under the pattern's names, or None if the frame does not."""
        names = self.frames.get(frame.name or "")
        if names is None or not all(test(frame) for test in self._tests):
            return None
        found = {}
        for name, (need, tests) in self._roles.items():
            fitting = [role for role in frame.roles if role.name in names[name] and all(test(role) for test in tests)]
            if need == (_ABSENT if fitting else _REQUIRED):
                return None
            if fitting:
                found[name] = fitting[0]
        return found

    def _holds(self, child: FrameView) -> bool:
        parent = child.parent
        if parent is None or self.match(parent.frame) is None:
            return False
        return self._holder is None or parent.role.name in self.frames[parent.frame.name or ""][self._holder]
