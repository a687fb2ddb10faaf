"""The one exception that stands for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line: the place, then the cause."""


def printable(text: str) -> str:
    """The text on one line, and without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " if letter.isspace() else "\ufffd" for letter in text)
