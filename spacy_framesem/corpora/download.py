"""Find a corpus that is already on this machine, or download it."""

import hashlib
import shutil
import urllib.request
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from ..errors import InputError
from .files import written_whole

_NLTK = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_ANC = "https://github.com/nancyide/anc-website/releases/download/datasets-2026-09-25"


class Source(NamedTuple):
    url: str
    algorithm: str
    checksum: str


SOURCES = {
    "framenet_v15": Source(f"{_NLTK}/framenet_v15.zip", "md5", "cf68365950b2f048bcb48619de81f50a"),
    "framenet_v17": Source(f"{_NLTK}/framenet_v17.zip", "md5", "aaef1cfdcf37000cf2a5c562407fbddb"),
    "masc": Source(
        f"{_ANC}/penn-treebank.zip", "sha256", "ef1c97151e15701155dee18b04433b2ade1c22aeea04542983b34d894858a492"
    ),
}


def locate(corpus: str, downloads: Path) -> Path:
    """`corpus` is a path, or a name in SOURCES: that is looked for in `downloads` and NLTK's data, then downloaded."""
    if corpus not in SOURCES or Path(corpus).exists():
        return Path(corpus)
    from nltk.data import path as nltk_folders

    folders = [downloads, *(Path(folder, "corpora") for folder in nltk_folders)]
    places = (folder / name for folder in folders for name in (corpus, f"{corpus}.zip"))
    return next((place for place in places if place.exists()), None) or download(
        SOURCES[corpus], downloads / f"{corpus}.zip"
    )


def download(source: Source, path: Path) -> Path:
    with written_whole(path) as draft, draft.open("w+b") as file:
        try:
            with urllib.request.urlopen(source.url, timeout=60) as response:
                size = getattr(response, "length", None)
                with tqdm.wrapattr(response, "read", total=size, desc=path.name) as reader:
                    shutil.copyfileobj(reader, file)
        except OSError as error:
            raise InputError(
                f"{source.url}: cannot download it ({error}); get it another way and put it at {path}"
            ) from None
        file.seek(0)
        if hashlib.file_digest(file, source.algorithm).hexdigest() != source.checksum:
            raise InputError(
                f"{source.url}: the download does not have the {source.algorithm} checksum {source.checksum}"
            )
    return path
