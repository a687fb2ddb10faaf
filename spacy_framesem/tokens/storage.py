"""Keep bytes on a Doc so that they survive every way in which spaCy copies or saves it.

No one place does. A span group's attributes survive a bare DocBin but not `Doc.from_docs` or
`Span.as_doc`. User data under a token's key survives those two, with its offset moved, but not a
bare DocBin. So both refer to the same bytes.
"""

from collections.abc import Iterator
from typing import Any

from msgspec import Raw, msgpack
from spacy.tokens import Doc, SpanGroup

from ..errors import InputError

FORMAT_VERSION = 1
GROUP = "framesem"

Parts = tuple[tuple[int, bytes], ...]


def store(doc: Doc, slot: str, value: Any) -> None:
    payload = msgpack.encode((FORMAT_VERSION, value))
    for offset, _ in stored(doc, slot):
        doc.user_data.pop(_key(slot, offset), None)
    doc.user_data[_key(slot, 0)] = payload
    if GROUP not in doc.spans:
        doc.spans[GROUP] = SpanGroup(doc, name=GROUP)
    doc.spans[GROUP].attrs[slot] = payload


def stored(doc: Doc, slot: str) -> Parts:
    """Each payload with the character at which its text begins. Joined Docs have several."""
    if GROUP in doc.spans and (payload := doc.spans[GROUP].attrs.get(slot)):
        return ((0, payload),)
    name = _key(slot, 0)[:2]
    keys: Iterator[Any] = (key for key in doc.user_data if isinstance(key, tuple) and key[:2] == name)
    return tuple(sorted((key[2], doc.user_data[key]) for key in keys))


def unpack(payload: bytes, kind: Any) -> Any:
    version, value = msgpack.decode(payload, type=tuple[int, Raw])
    if version > FORMAT_VERSION:
        raise InputError(f"this Doc's frames and trees have format {version}: upgrade spacy-framesem to read them")
    return msgpack.decode(value, type=kind)


def character_count(doc: Doc) -> int:
    """`len(doc.text)`, without building the text."""
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def _key(slot: str, offset: int) -> Any:
    return ("._.", f"{GROUP}_{slot}", offset, None)
