"""The one function from records to records."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

import spacy
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc

from .. import MAX_CHARACTERS, load
from ..corpora.records import Record
from ..errors import InputError
from ..frames.frame import Frame, above
from ..tokens.frames import read_frames, write_frames
from ..tokens.passage import DocPassage
from ..tokens.sentences import sentence_starts
from .chunks import Chunk
from .job import Job, Outcome, matching, model_folder
from .reading import Item, Problem

MAX_STRINGS = 100_000  # Once the vocabulary has gained this many, a chunk's new words are freed after it.


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise InputError(f"--gpu-id {gpu_id}: {error}") from None


def load_pipeline(model: str | None, gpu_id: int = -1) -> Language:
    use_gpu(gpu_id)
    if model is None:
        return load()
    folder = model_folder(model)
    nlp = spacy.load(folder if (folder / "config.cfg").exists() else model)
    nlp.max_length = MAX_CHARACTERS
    return nlp


def made_by(nlp: Language, *factories: str) -> list[str]:
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in factories]


class Parser:
    def __init__(self, job: Job, gpu_id: int = -1) -> None:
        self._job = job
        self._matcher = job.matcher()
        self._nlp = load_pipeline(job.model, gpu_id)
        self._beside = spacy.load(job.beside) if job.beside else None
        self._first = self._beside or self._nlp
        self._most_strings = len(self._first.vocab.strings) + MAX_STRINGS
        self._label = "{lang}_{name}-{version}".format(**self._nlp.meta)
        if not job.given and not made_by(self._nlp, "framenet_targets"):
            raise InputError(f"{job.model}: the pipeline has no framenet_targets; give the targets with --given")

    def __call__(self, chunk: Chunk) -> list[Outcome]:
        records = [item for item in chunk if isinstance(item, Record)]
        parsed = iter(self._outcomes(records) if records else ())
        return matching([next(parsed) if isinstance(item, Record) else item for item in chunk], self._matcher)

    def _outcomes(self, records: Sequence[Record]) -> list[Item]:
        """Where a batch fails, its halves are tried, until the record at fault stands alone."""
        try:
            with ExitStack() as stack:
                if len(self._first.vocab.strings) > self._most_strings:
                    stack.enter_context(self._first.memory_zone())
                return self._parsed(records)
        except ValueError as error:
            if len(records) == 1:
                return [Problem(f"{records[0].place}: {' '.join(str(error).split())}")]
        return self._outcomes(records[: len(records) // 2]) + self._outcomes(records[len(records) // 2 :])

    def _parsed(self, records: Sequence[Record]) -> list[Item]:
        job, nlp = self._job, self._nlp
        docs = [Doc(self._first.vocab).from_bytes(r.doc) if r.doc else self._first.make_doc(r.text) for r in records]
        if self._beside:
            docs = list(self._beside.pipe(docs))
        for doc, record in zip(docs, records, strict=True):
            if job.given or record.doc:
                write_frames(doc, [self._given(frame) for frame in record.frames or ()])
        roles = made_by(nlp, "frame_roles") if self._matcher else []
        docs = list(nlp.pipe(docs, disable=[*roles, *(made_by(nlp, "framenet_targets") if job.given else ())]))
        for name in roles:
            docs = list(nlp.get_pipe(name).pipe(map(self._with_wanted_sentences, docs), batch_size=nlp.batch_size))  # type: ignore[attr-defined]
        return [self._result(record, doc) for record, doc in zip(records, docs, strict=True)]

    def _given(self, frame: Frame) -> Frame:
        return Frame(frame.target, frame.name if self._job.given == "frames" else None, frame.lexical_unit)

    def _with_wanted_sentences(self, doc: Doc) -> Doc:
        """Drop the frames of each sentence that has no wanted one. The rest are needed as its parents."""
        starts = doc.to_array(IDX)[sentence_starts(doc)].tolist()
        placed = [(bisect_right(starts, frame.target[0][0]), frame) for frame in read_frames(doc)]
        wanted = {sentence for sentence, frame in placed if self._matcher and frame.name in self._matcher.frames}
        write_frames(doc, [frame for sentence, frame in placed if sentence in wanted])
        return doc

    def _result(self, record: Record, doc: Doc) -> Record:
        if self._job.min_score:
            write_frames(doc, above(read_frames(doc), self._job.min_score))
        found = DocPassage.of(doc).to_record(trees=self._job.trees)
        stored = doc.to_bytes(exclude=["tensor"]) if self._job.docs else None
        return replace(found, trees=record.trees, model=self._label, extra=record.extra, doc=stored, place=record.place)
