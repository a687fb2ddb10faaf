import json
import string
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import spacy_framesem
from spacy_framesem.cli import main
from spacy_framesem.corpora.records import write_records
from spacy_framesem.trees.brackets import write_tree

from .examples import RECORDS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    return spacy_framesem.load()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a Hugging Face model with random weights."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    letters = [*string.ascii_lowercase, *string.digits]
    words = sorted(
        {word for record in RECORDS for word in record.text.lower().split()} - {*letters, *string.punctuation}
    )
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation, *words]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}, model_max_length=512).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with the files that the configs read, each holding all the examples."""
    folder = tmp_path_factory.mktemp("corpus")
    for name in ("trees-train", "trees-dev", "fulltext-train", "fulltext-dev", "exemplars-train"):
        write_records(folder / f"{name}.jsonl", RECORDS)
    return folder


class Outcome:
    def __init__(self, code, out, err):
        self.code, self.out, self.err = code, out, err

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def framesem(capfd, tmp_path, monkeypatch, request):
    """Runs the command in this process, in an empty folder. The embedded model is loaded only once."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_framesem.batch.parser.load", lambda: request.getfixturevalue("nlp"))

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
        return Outcome(stopped.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def benepar_model(tmp_path_factory, tiny_encoder):
    """The path of a real benepar parser, trained on the examples and saved in benepar's own format."""
    import nltk
    import torch
    from benepar import decode_chart, nkutil, parse_chart

    from spacy_framesem.pipeline.benepar_loading import mend_benepar

    mend_benepar()
    torch.manual_seed(0)
    trees = [nltk.Tree.fromstring(write_tree(record.trees[0])) for record in RECORDS]
    tags = {tag: at for at, tag in enumerate(["UNK", *sorted({tag for tree in trees for _, tag in tree.pos()})])}
    settings = nkutil.HParams(
        use_chars_lstm=False, use_pretrained=True, pretrained_model=tiny_encoder, use_encoder=False, d_model=32,
        d_label_hidden=32, d_tag_hidden=32, predict_tags=True, tag_loss_scale=5.0, force_root_constituent=True,
    )  # fmt: skip
    parser = parse_chart.ChartParser(tags, decode_chart.ChartDecoder.build_vocab(trees), None, settings)
    examples = [
        SimpleNamespace(words=t.leaves(), space_after=[True] * len(t.leaves()), tree=t, pos=t.pos) for t in trees
    ]
    optimizer = torch.optim.Adam(parser.parameters(), lr=0.01)
    for _ in range(60):
        optimizer.zero_grad()
        for _, batch in parser.encode_and_collate_subbatches(examples, subbatch_max_tokens=1000):
            parser.compute_loss(batch).backward()
        optimizer.step()
    path = tmp_path_factory.mktemp("benepar") / "parser.pt"
    torch.save({"config": parser.config, "state_dict": parser.state_dict()}, path)
    return str(path)
