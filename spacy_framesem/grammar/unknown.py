"""The classes that stand in for words that a treebank has not shown."""

from collections.abc import Container, Sequence

_ENDINGS = ("ing", "ed", "ly", "ion", "ity", "er", "est", "al", "ive", "ous", "ble", "ic", "ss", "s", "y", "t", "e")


def classes_of(word: str, *, first: bool) -> list[str]:
    """From the narrowest to the widest. Their names hold a space, which no word does."""
    if word[:1].isupper():
        shape = "capitals" if word.isupper() else "opening" if first else "capital"
    else:
        shape = "number" if any(map(str.isdigit, word)) else "small" if any(map(str.isalpha, word)) else "mark"
    shape += " hyphen" * ("-" in word) + " letters" * (shape == "number" and any(map(str.isalpha, word)))
    ending = next((ending for ending in _ENDINGS if len(word) > len(ending) + 1 and word.endswith(ending)), "")
    return [f"<unknown {shape} -{ending}>", f"<unknown {shape}>", "<unknown word>"]


def is_class(terminal: str) -> bool:
    return terminal.startswith("<unknown ")


def terminals_of(words: Sequence[str], known: Container[str]) -> list[str]:
    """Each word as a treebank's grammar knows it: itself, another spelling, or its narrowest class."""
    terminals = []
    quoted = False
    for at, word in enumerate(words):
        spellings = [word, word.lower()] if at == 0 or word.isupper() else [word]
        if word == '"':
            spellings.insert(0, "''" if quoted else "``")
            quoted = not quoted
        options = (*spellings, *classes_of(word, first=at == 0))
        terminals.append(next((option for option in options if option in known), word))
    return terminals
