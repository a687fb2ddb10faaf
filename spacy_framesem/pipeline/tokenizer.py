"""Tokenizer rules for scraped and exported text."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex, registry

_INVISIBLE = r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]{1,100}"
_AT_TAGS = [r"[.,;:!?]{1,3}(?=</?[A-Za-z])", r"<(?=/?[A-Za-z])", r"(?<=[\w\"'/])>"]


@registry.callbacks("spacy-framesem.split_markup.v1")
def split_markup() -> Callable[[Language], Language]:
    """For [initialize.before_init]: spaCy would leave a word in one token with the tags or control characters on it."""

    def before_init(nlp: Language) -> Language:
        rules = nlp.Defaults
        tokenizer: Any = nlp.tokenizer
        tokenizer.prefix_search = compile_prefix_regex([_INVISIBLE, *(rules.prefixes or ())]).search
        tokenizer.suffix_search = compile_suffix_regex([_INVISIBLE, *(rules.suffixes or ())]).search
        tokenizer.infix_finditer = compile_infix_regex([*_AT_TAGS, *(rules.infixes or ())]).finditer
        return nlp

    return before_init
