"""The conventions of a Doc's language and trees, where they are not English and the Penn Treebank's."""

from collections.abc import Mapping

from spacy.tokens import Doc

from ..results.context import Conventions
from ..trees.heads import PENN, head_rules_of
from .storage import store, stored, unpack

_SLOT = "conventions"


def write_conventions(doc: Doc, language: str, head_rules: Mapping[str, str]) -> None:
    store(doc, _SLOT, (language, sorted(head_rules.items())))


def read_conventions(doc: Doc) -> Conventions:
    if not (parts := stored(doc, _SLOT)):
        return Conventions()
    language, rules = unpack(parts[0][1], tuple[str, tuple[tuple[str, str], ...]])
    return Conventions(language == "en", head_rules_of(rules) if rules or language != "en" else PENN)
