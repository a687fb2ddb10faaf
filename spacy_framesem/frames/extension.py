"""Make a lexicon from annotated text, and add one lexicon to another."""

from collections.abc import Iterable, Mapping, Sequence

from .frame import Frame, text_of
from .lexicon import CORE, PERIPHERAL, Lexicon
from .units import form_of

EMPTY = Lexicon({}, {}, {})


def merged(base: Lexicon, added: Lexicon) -> Lexicon:
    """All that either lists. Where they disagree on a role's type or a definition, `base` stands."""

    def united(old: Mapping[str, Sequence[str]], new: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
        return {**old, **{key: list(dict.fromkeys([*old.get(key, ()), *values])) for key, values in new.items()}}

    roles = dict(base.roles)
    for frame, types in added.roles.items():
        own = roles.get(frame, {})
        roles[frame] = {**own, **{role: kind for role, kind in types.items() if role not in own}}
    return Lexicon(
        roles,
        united(base.units, added.units),
        united(base.forms, added.forms),
        {**added.definitions, **base.definitions},
        {**added.role_definitions, **base.role_definitions},
        {**added.parents, **base.parents},
    )


def with_annotations(known: Lexicon, annotations: Iterable[tuple[str, Frame]]) -> Lexicon:
    """The lexicon with the frames, roles, units and spellings that (text, frame) pairs show."""
    roles: dict[str, dict[str, str]] = {}
    units: dict[str, list[str]] = {}
    forms: dict[str, list[str]] = {}
    for text, frame in annotations:
        if frame.name:
            types = roles.setdefault(frame.name, {})
            types.update({r.name: CORE if r.core else types.get(r.name, PERIPHERAL) for r in frame.roles or ()})
            form = form_of(text_of(frame.target, text))
            for unit in units_of(known, frame, form):
                units.setdefault(unit, []).append(frame.name)
                forms.setdefault(unit, []).append(form)
    return merged(known, Lexicon(roles, units, forms))


def units_of(known: Lexicon, frame: Frame, form: str) -> Sequence[str]:
    """A target's unit: as annotated, or else those that it spells, preferably in its frame, or else its spelling."""
    if frame.lexical_unit:
        return [frame.lexical_unit]
    spelt = known.index.exact(form)
    return [unit for unit in spelt if frame.name in known.units[unit]] or spelt or [form]
