import pytest
import spacy
import torch

from spacy_framesem import EMBEDDED_PATH
from spacy_framesem.errors import InputError
from spacy_framesem.training import distillation

from ..examples import RECORDS

TEXT = RECORDS[0].text


def vectors_of(nlp):
    return nlp.get_pipe("frame_encoder").output([nlp.make_doc(TEXT)]).vectors.float()


def test_the_student_comes_closer_and_is_saved_whole(nlp, framesem, tmp_path):
    (tmp_path / "texts.jsonl").write_text(f'{{"text": "{TEXT}"}}\n' * 20, encoding="utf-8")
    errors = []
    for passes in (1, 20):
        options = "--layers", 2, "--passes", passes, "--force"
        assert framesem("distill", EMBEDDED_PATH, "texts.jsonl", "-o", "student", *options).code == 0
        student = spacy.load("student")
        errors.append(torch.dist(vectors_of(student), vectors_of(nlp)))
    assert errors[1] < 0.85 * errors[0]
    assert len(student.get_pipe("frame_encoder").module.transformer.encoder.layer) == 2
    assert student(TEXT)._.frames


def test_what_cannot_be_distilled_is_refused(nlp):
    for pipeline, texts, layers, cause in (
        (spacy.blank("en"), [TEXT], 2, "is a transformer"),
        (nlp, [TEXT], 12, "from 1 to 11"),
        (nlp, [" "], 2, "no text"),
    ):
        with pytest.raises(InputError, match=cause):
            distillation.distill(pipeline, texts, layers=layers, passes=1)


@pytest.mark.parametrize("command", ["distill", "tune"])
def test_data_in_the_output_folder_is_spared(framesem, tmp_path, command):
    (tmp_path / "out").mkdir()
    for name in ("config.cfg", "data.jsonl"):
        (tmp_path / "out" / name).touch()
    assert "replaced whole" in framesem(command, EMBEDDED_PATH, "out/data.jsonl", "-o", "out", "--force").err
    assert (tmp_path / "out/data.jsonl").exists()
