"""Look up words and frames in the lexicon."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..frames.lexicon import CORE, Lexicon, embedded_lexicon, pipeline_lexicon, suggestion
from ..frames.units import form_of


@dataclass(frozen=True)
class FrameEntry:
    """The roles are mapped to their definitions."""

    name: str
    definition: str
    core_roles: dict[str, str]
    other_roles: dict[str, str]
    lexical_units: list[str]
    parents: list[str]
    children: list[str]

    def __str__(self) -> str:
        def section(title: str, roles: dict[str, str]) -> str:
            return "\n".join([f"{title}:", *(f"  {name}: {text}" for name, text in roles.items())]) if roles else ""

        lists = {"Lexical units": self.lexical_units, "Parents": self.parents, "Children": self.children}
        parts = [
            f"{self.name}\n{self.definition}",
            section("Core roles", self.core_roles),
            section("Other roles", self.other_roles),
            *(f"{title}: {', '.join(names)}" for title, names in lists.items() if names),
        ]
        return "\n\n".join(filter(None, parts))


@dataclass(frozen=True)
class Lookup:
    """
    frame: the frame of this name, if there is one.
    evoked: each lexical unit that the query is a form of, with its frames.
    mentioned: the other frames that have the query in their name or definition, or in a role's name.
    """

    query: str
    frame: FrameEntry | None
    evoked: dict[str, list[FrameEntry]]
    mentioned: list[FrameEntry]

    def __str__(self) -> str:
        def listed(title: str, entries: list[FrameEntry]) -> str:
            lines = (
                f"  {entry.name} [{', '.join(entry.core_roles)}]: {_opening(entry.definition)}" for entry in entries
            )
            return "\n".join([title, *lines])

        parts = [str(self.frame)] if self.frame else []
        parts += [listed(f"{unit} evokes:", entries) for unit, entries in self.evoked.items()]
        if self.mentioned:
            parts.append(f'Frames that mention "{self.query}": {", ".join(entry.name for entry in self.mentioned)}')
        return "\n\n".join(parts)


def lookup(query: str, model: str | Path | None = None) -> Lookup:
    """What FrameNet, or the pipeline in the folder `model`, has on a word, a lexical unit or a frame's name."""
    lexicon = pipeline_lexicon(Path(model)) if model else embedded_lexicon()
    query = query.strip()
    if not query:
        raise InputError("give a word, a lexical unit or a frame's name to look up")
    name = next((name for name in lexicon.roles if name.lower() == query.lower().replace(" ", "_")), None)
    units = [query] if query in lexicon.units else lexicon.index.exact(form_of(query))
    shown = {name, *(frame for unit in units for frame in lexicon.units[unit])}
    words = [re.compile(rf"\b{re.escape(word)}", re.IGNORECASE) for word in query.replace("_", " ").split()]
    others = [
        frame
        for frame, roles in lexicon.roles.items()
        if (text := " ".join([frame, lexicon.definitions.get(frame, ""), *roles]).replace("_", " "))
        and frame not in shown
        and all(word.search(text) for word in words)
    ]
    if not (name or units or (others and "_" not in query)):
        known = [*(unit.rpartition(".")[0] for unit in lexicon.units), *lexicon.roles]
        raise InputError(f"no word, frame or definition matches {query!r}{suggestion(query, known)}")
    return Lookup(
        query,
        _entry(lexicon, name) if name else None,
        {unit: [_entry(lexicon, frame) for frame in lexicon.units[unit]] for unit in units},
        [_entry(lexicon, frame) for frame in others],
    )


def _entry(lexicon: Lexicon, name: str) -> FrameEntry:
    definitions = lexicon.role_definitions.get(name, {})
    roles = lexicon.roles[name]
    return FrameEntry(
        name,
        lexicon.definitions.get(name, ""),
        {role: definitions.get(role, "") for role in roles if roles[role] == CORE},
        {role: definitions.get(role, "") for role in roles if roles[role] != CORE},
        [unit for unit, frames in lexicon.units.items() if name in frames],
        list(lexicon.parents.get(name, ())),
        lexicon.children.get(name, []),
    )


def _opening(definition: str) -> str:
    return re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z'\"])", definition, maxsplit=1)[0]
