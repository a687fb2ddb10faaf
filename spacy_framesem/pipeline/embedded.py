"""A component added bare, with no config: it hands its work to the trained pipeline that ships."""

import hashlib
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

import spacy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from .. import EMBEDDED_PATH
from ..errors import InputError
from .base import FORMAT_VERSION, SETTINGS_FILE, Annotator, read_files, write_files

_LANGUAGE = "en"


class Bundle:
    """The files of a trained pipeline, known by their hash, and that pipeline once it is needed."""

    _live: "WeakValueDictionary[str, Bundle]" = WeakValueDictionary()

    def __init__(self, files: Mapping[str, bytes], digest: str) -> None:
        self.files = files
        self.digest = digest
        self._nlp: Language | None = None

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "Bundle":
        """The one Bundle for these files, so that all the components share one encoder."""
        hashed = hashlib.sha256()
        for name in sorted(files):
            hashed.update(name.encode() + hashlib.sha256(files[name]).digest())
        digest = hashed.hexdigest()[:16]
        return cls._live.setdefault(digest, cls(files, digest))

    @classmethod
    def beside(cls, component: Path, digest: str) -> "Bundle":
        folder = bundle_folder(component, digest)
        if not re.fullmatch("[0-9a-f]+", digest) or not folder.is_dir():
            raise InputError(f"{component}: its weights are in {folder}, which is missing")
        if (bundle := cls._live.get(digest) or cls.of(read_files(folder))).digest != digest:
            raise InputError(f"{folder}: the files have changed since they were saved")
        return bundle

    @property
    def nlp(self) -> Language:
        if self._nlp is None:
            with tempfile.TemporaryDirectory() as folder:
                write_files(Path(folder), self.files)
                self._nlp = spacy.load(folder)
        return self._nlp

    def __reduce__(self) -> Any:
        return Bundle.of, (self.files,)


def bundle_folder(component: Path, digest: str) -> Path:
    return component.parent / f"framesem-{digest}"


@cache
def _shipped() -> Bundle:
    return Bundle.of(read_files(EMBEDDED_PATH))


class EmbeddedPipe(Annotator, Pipe):
    """Saving it saves the weights too, once for all such components, so that an upgrade does not change its results."""

    def __init__(self, nlp: Language, name: str, factory: str) -> None:
        if nlp.lang != _LANGUAGE:
            raise ValueError(
                f"The embedded model of '{factory}' is English, and this pipeline's language is '{nlp.lang}'. "
                "Add it to an English pipeline, or train a pipeline from a config (see docs/training.md)."
            )
        self.name = name
        self._factory = factory
        self._bundle: Bundle | None = None

    @property
    def bundle(self) -> Bundle:
        return self._bundle or _shipped()

    @property
    def trained(self) -> Any:
        return self.bundle.nlp.get_pipe(self._factory)

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.trained.annotate(docs)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.trained.score(examples, **settings)

    def initialize(self, get_examples: Any, *, nlp: Language | None = None) -> None:
        raise self._untrainable()

    def update(self, examples: Iterable[Example], **settings: Any) -> None:
        raise self._untrainable()

    def _untrainable(self) -> ValueError:
        return ValueError(
            f"'{self.name}' was added without a model, so it is the trained, embedded one and cannot be initialized or "
            "updated. To train other components beside it, freeze or disable it. To train it further, start from "
            'spacy_framesem.load(), or from source = "spacy_framesem" in a config (see docs/training.md).'
        )

    def to_files(self) -> dict[str, bytes]:
        return dict(self.bundle.files)

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self._bundle = Bundle.of(files)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        settings = {"format": FORMAT_VERSION, "bundle": self.bundle.digest}
        write_files(Path(path), {SETTINGS_FILE: srsly.json_dumps(settings).encode()})
        write_files(bundle_folder(Path(path), self.bundle.digest), self.bundle.files)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._bundle = Bundle.beside(Path(path), srsly.read_json(Path(path) / SETTINGS_FILE)["bundle"])
        return self
