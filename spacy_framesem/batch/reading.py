"""What every reader shares: the options, and the way from a row's fields to a record."""

import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple

from .. import MAX_CHARACTERS
from ..corpora.files import ENCODING, located
from ..corpora.records import OWN_FIELDS, Record, record_from_json
from ..errors import InputError
from ..results.table import renamed

_RESULT_FIELDS = {"frames", "predicted_trees", "long_sentences", "framesem_model", "framesem_format"}


class Problem(NamedTuple):
    """Stands in the place of a record that could not be read or parsed."""

    message: str


Item = Record | Problem


def attempt(make: Callable[..., Record], *arguments: Any) -> Item:
    try:
        return make(*arguments)
    except InputError as error:
        return Problem(str(error))


@dataclass(frozen=True)
class Reading:
    """
    format: that of every input, in place of what its name says.
    with_frames: whether the input's frames are wanted, and so must be there.
    """

    text_column: str = "text"
    id_column: str | None = None
    encoding: str = ENCODING
    format: str | None = None
    with_frames: bool = False

    def decoded(self, file: IO[bytes]) -> IO[str]:
        """Bytes that do not decode become surrogates, so that `readable` fails only the record that holds them."""
        return io.TextIOWrapper(file, self.encoding, errors="surrogateescape", newline="")

    def is_text_column(self, name: object) -> bool:
        return _folded(name) == _folded(self.text_column)

    def no_text_column(self, names: Iterable[object]) -> InputError:
        found = ", ".join(f"{name!r:.30}" for name in list(names)[:12]) or "none"
        return InputError(f"no column or field named {self.text_column!r} (found: {found}); name it with --text-column")

    def record(self, fields: Mapping[str, Any], place: str) -> Record:
        with located(place):
            others = dict(fields)
            if (key := _key(self.text_column, others)) is None:
                raise self.no_text_column(others)
            text = _checked_text(others.pop(key))
            others = self._with_id(others)
            if self.with_frames:
                if others.get("frames") is None:
                    raise InputError('the record has no "frames"')
                return record_from_json({**renamed(others, ["text"]), "text": text}, place)
        if "framesem_format" in others or _are_frames(others.get("frames")):
            others = {name: value for name, value in others.items() if name not in _RESULT_FIELDS}
        return Record(text, extra=renamed(others, OWN_FIELDS), place=place)

    def record_of_text(self, text: str, place: str, **fields: Any) -> Record:
        with located(place):
            if self.with_frames:
                raise InputError("plain text has no frames; give JSON Lines or a .spacy file")
            return Record(_checked_text(readable(text)), extra=fields, place=place)

    def of_doc(self, record: Record) -> Record:
        """The record of a stored Doc, which has no columns to choose from."""
        with located(record.place):
            _checked_text(record.text)
            if self.with_frames and record.frames is None:
                raise InputError("the Doc has no frames")
        return record if self.with_frames else replace(record, frames=None)

    def _with_id(self, fields: dict[str, Any]) -> dict[str, Any]:
        key = _key(self.id_column or "id", fields)
        if key is None and self.id_column:
            raise InputError(f"no column or field named {self.id_column!r}, which --id-column asks for")
        if key is None:
            return fields
        return {"id": fields.pop(key) if _folded(key) == "id" else fields[key], **renamed(fields, ["id"])}


def readable(text: str) -> str:
    """The text, if all of its bytes were decoded."""
    text.encode()
    return text


def _folded(name: object) -> str:
    return str(name).strip().lstrip("\ufeff").casefold()


def _key(name: str, fields: Mapping[str, Any]) -> str | None:
    if name in fields:
        return name
    keys = [key for key in fields if _folded(key) == _folded(name)]
    if len(keys) > 1:
        raise InputError(
            f"both {keys[0]!r} and {keys[1]!r} could be {name!r}; name one with --text-column or --id-column"
        )
    return keys[0] if keys else None


def _checked_text(text: Any) -> str:
    if text is not None and not isinstance(text, str):
        raise InputError(f"the text must be a string, not {text!r:.40}")
    if text and len(text) > MAX_CHARACTERS:
        raise InputError(f"the text is over the limit of {MAX_CHARACTERS:,} characters; split it")
    return text or ""


def _are_frames(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(frame, dict) and "target" in frame for frame in value)
