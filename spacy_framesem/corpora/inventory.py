"""An inventory of frames from a file: our own lexicon, a FrameNet-format release, or YAML."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from srsly import ruamel_yaml
from srsly.ruamel_yaml.constructor import DuplicateKeyError

from ..errors import InputError
from ..frames.inflection import all_forms, listed_forms
from ..frames.lexicon import CORE, PERIPHERAL, Lexicon, read_lexicon
from ..frames.units import form_of
from .archives import Folder
from .files import located, read_text
from .framenet import FrameNet

MAX_YAML_CHARACTERS = 2_000_000

_Name = Annotated[str, msgspec.Meta(pattern=r"\S")]


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    roles: tuple[_Name, ...] = ()
    other_roles: tuple[_Name, ...] = ()
    words: tuple[_Name, ...] | dict[_Name, tuple[_Name, ...] | None] = ()
    definition: str = ""


def is_finished(path: Path) -> bool:
    """Whether the file is a lexicon that we wrote, which has all the words of its corpus already."""
    return path.suffix == ".gz"


def read_inventory(path: Path, language: str) -> Lexicon:
    if is_finished(path):
        return read_lexicon(path)
    if path.is_dir() or path.suffix == ".zip":
        release = FrameNet(Folder(path))
        return release.lexicon(all_forms(release.units, (), language))
    with located(path):
        return _lexicon({name: _entry(name, value) for name, value in _frames(read_text(path)).items()}, language)


def _frames(text: str) -> dict[Any, Any]:
    if len(text) > MAX_YAML_CHARACTERS:
        raise InputError(f"over the limit of {MAX_YAML_CHARACTERS:,} characters")
    try:
        data = ruamel_yaml.YAML(typ="safe", pure=True).load(text)
    except (ruamel_yaml.YAMLError, DuplicateKeyError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = " ".join(str(getattr(error, "problem", error)).split())
        raise InputError(f"line {mark.line + 1}: not YAML ({cause})" if mark else f"not YAML ({cause})") from None
    except RecursionError:
        raise InputError("the YAML is nested too deeply") from None
    if not isinstance(data, dict) or not data:
        raise InputError("expected each frame's name, and under it any of roles, other_roles, words and definition")
    return data


def _entry(name: Any, value: Any) -> _Entry:
    try:
        msgspec.convert(name, _Name)
        return msgspec.convert(value or {}, _Entry)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        raise InputError(f"the frame {name!r}: {cause}; a frame has roles, other_roles, words and definition") from None


def _lexicon(entries: dict[str, _Entry], language: str) -> Lexicon:
    units: dict[str, list[str]] = {}
    forms: dict[str, set[str]] = {}
    for name, entry in entries.items():
        for unit, given in (entry.words if isinstance(entry.words, dict) else dict.fromkeys(entry.words)).items():
            units.setdefault(unit, []).append(name)
            forms.setdefault(unit, listed_forms(unit, language)).update(map(form_of, given or ()))
    return Lexicon(
        {name: dict.fromkeys(e.roles, CORE) | dict.fromkeys(e.other_roles, PERIPHERAL) for name, e in entries.items()},
        units,
        {unit: sorted(spellings) for unit, spellings in forms.items()},
        {name: entry.definition for name, entry in entries.items()},
    )
