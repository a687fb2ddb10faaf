"""Where the encoder's word vectors come from: a Hugging Face model, or the vocabulary's static vectors."""

import json
from typing import Any

import numpy as np
from spacy.vocab import Vocab
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import to_numpy
from transformers import AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from ..nn.encoders import TransformerEncoder
from ..tokens.words import Words
from .pieces import Splitter, describe_tokenizer

Prepared = tuple[dict[str, Any], dict[str, Any]]


def prepare_transformer(vocab: Vocab, *, name: str, transformer_config: dict[str, Any]) -> Prepared:
    loaded = huggingface_from_pretrained(name, {}, dict(transformer_config))
    weights = TransformerEncoder(transformer=loaded.transformer).state_dict()
    return {"config": describe_config(loaded.transformer), "splitter": describe_tokenizer(loaded.tokenizer)}, weights


def describe_config(transformer: Any) -> dict[str, Any]:
    """What `build_transformer` needs of a Hugging Face model, as JSON."""
    config = json.loads(transformer.config.to_json_string(use_diff=False))
    return {key: value for key, value in config.items() if not key.startswith("_") and key != "dtype"}


def build_transformer(*, config: dict[str, Any], splitter: dict[str, Any], **settings: Any) -> TransformerEncoder:
    """The model comes from transformers' own classes alone: a saved pipeline cannot name code or kernels to fetch.

    Eager attention is chosen because, at the length of a sentence, torch's fused kernel trains at 2/3 of its speed.
    """
    with no_init_weights():
        transformer = AutoModel.from_config(
            AutoConfig.for_model(**config), attn_implementation="eager", trust_remote_code=False
        )
    return TransformerEncoder(transformer=transformer, unknown=splitter["unknown"], **settings)


def transformer_featurizer(vocab: Vocab, *, config: dict[str, Any], splitter: dict[str, Any]) -> Splitter:
    return Splitter(**splitter)


def prepare_vectors(vocab: Vocab) -> Prepared:
    if not vocab.vectors_length:
        raise ValueError('Static vectors need a pipeline that has some: set [initialize] vectors = "en_core_web_md".')
    return {"vector_width": vocab.vectors_length}, {}


class VectorFeaturizer:
    def __init__(self, vocab: Vocab, *, vector_width: int) -> None:
        self._vocab = vocab

    def split(self, word: str) -> list[str]:
        return [word]

    def inputs(self, words: Words, training: bool) -> tuple[Any]:
        vocab = self._vocab
        known = {
            word: to_numpy(vocab.get_vector(word if vocab.has_vector(word) else word.lower()))
            for word in set(words.texts)
        }
        return (np.stack([known[word] for word in words.texts]),)
