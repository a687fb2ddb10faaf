"""Frames and trees survive each way in which spaCy copies, saves or sends things."""

import ast
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import spacy_framesem
from spacy_framesem.errors import InputError
from spacy_framesem.tokens import storage

from ..examples import outline
from .test_tree_sources import with_heads

TEXTS = ["The chef gave the food to the customer.  She thanked him (twice).", "Rebels attacked the town.", ""]


def everything(doc):
    return outline(doc), [sentence._.parse_string for sentence in doc.sents]


def through_docbin(doc, **options):
    return next(DocBin().from_bytes(DocBin(docs=[doc], **options).to_bytes()).get_docs(Vocab()))


COPIES = {
    "bare DocBin": through_docbin,
    "DocBin with user data": lambda doc: through_docbin(doc, store_user_data=True),
    "to_bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "to_json": lambda doc: Doc(Vocab()).from_json(json.loads(json.dumps(doc.to_json(underscore=["framesem"])))),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
}


@pytest.mark.parametrize("way", COPIES)
def test_a_copy_of_a_doc(nlp, way):
    doc = nlp(TEXTS[0])
    assert len(doc._.frames) > 1
    assert everything(COPIES[way](doc)) == everything(doc)


def test_joined_and_sliced_docs(nlp):
    first, second = nlp.pipe(TEXTS[:2])
    joined = Doc.from_docs([first, second])
    assert [frame.target.text for frame in joined._.frames] == [f.target.text for f in first._.frames + second._.frames]
    assert everything(joined[len(first) :].as_doc(copy_user_data=True)) == everything(second)
    assert outline(first[:9].as_doc(copy_user_data=True)) == outline(first[:9])


def test_retokenising_leaves_the_frames(nlp):
    doc = nlp(TEXTS[0])
    before = outline(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert outline(doc) == before


def test_a_later_format_is_refused(nlp, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 2)
        doc = nlp.make_doc("It rained.")
        doc._.frames = [doc[1:2]]
    with pytest.raises(InputError, match="upgrade"):
        doc._.frames  # noqa: B018


@pytest.mark.parametrize("kind", ["loaded", "bare"])
def test_a_saved_pipeline(nlp, kind, tmp_path):
    pipeline = nlp if kind == "loaded" else with_heads(spacy.blank("en"))
    pipeline.to_disk(tmp_path)
    assert len(list(tmp_path.rglob("frame_encoder"))) == 1
    assert everything(spacy.load(tmp_path)(TEXTS[0])) == everything(nlp(TEXTS[0]))


def test_threads_share_a_pipeline(nlp):
    texts = [f"{text} It cost {number} dollars." for number in range(4) for text in TEXTS]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(everything, pool.map(nlp, texts))) == [everything(nlp(text)) for text in texts]


WORKERS = """
import multiprocessing, sys, spacy, spacy_framesem

def everything(doc):
    return doc._.framesem, [sentence._.parse_string for sentence in doc.sents]

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    bare = spacy.blank("en")
    for name in ("framenet_targets", "frame_classifier", "frame_roles"):
        bare.add_pipe(name)
    texts = ["The chef gave the food to the customer.", "Rebels attacked the town."]
    for nlp in (spacy_framesem.load(), bare):
        alone = [everything(nlp(text)) for text in texts]
        sent = [everything(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=1)]
        print([[frame["name"] for frame in data["frames"]] + trees for data, trees in alone + sent])
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_after_a_call_in_the_parent(method, tmp_path):
    if method == "fork" and sys.platform == "win32":
        pytest.skip("Windows cannot fork")
    (tmp_path / "program.py").write_text(WORKERS, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, tmp_path / "program.py", method], stdout=subprocess.PIPE, text=True, timeout=600
    )
    loaded, bare = map(ast.literal_eval, done.stdout.splitlines())
    assert "Giving" in loaded[0]
    assert loaded[:2] == loaded[2:] == bare[:2] == bare[2:]


def test_torchs_global_settings_are_left_alone():
    def settings():
        flags = torch.is_grad_enabled(), torch.is_autocast_enabled("cpu"), torch.get_float32_matmul_precision()
        return flags, torch.get_num_threads(), torch.get_default_dtype(), torch.get_rng_state().tolist()

    before = settings()
    assert spacy_framesem.load()(TEXTS[1])._.frames
    assert settings() == before
