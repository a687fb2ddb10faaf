"""Text files in, and errors that name them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError

ENCODING = "utf-8-sig"


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a place, such as a file or a line, in front of the errors that bad input causes."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{place}: not UTF-8 text; save it as UTF-8") from None


def read_text(path: Path) -> str:
    """The file's characters, with its line ends as they are."""
    with located(path):
        return path.read_bytes().decode(ENCODING)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
