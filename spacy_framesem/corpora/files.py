"""Files in and out, and errors that name them."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import InputError

ENCODING = "utf-8-sig"


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a place, such as a file or a line, in front of the errors that bad input causes."""
    try:
        yield
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "readable").upper()
        raise InputError(f"{place}: not {encoding} text; save it as UTF-8, or name its --encoding") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{place}: a damaged or cut-off compressed file ({error})") from None
    except InputError as error:
        if str(error).startswith(f"{place}: "):
            raise
        raise InputError(f"{place}: {error}") from None


def open_bytes(path: Path) -> IO[bytes]:
    """The file's bytes, unpacked if its name ends in .gz."""
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]


def read_text(path: Path) -> str:
    """The file's characters, with its line ends as they are."""
    with located(path), open_bytes(path) as file:
        return file.read().decode(ENCODING)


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
