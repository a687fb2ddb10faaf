"""The registered architectures. Each gives a thinc Model that builds its torch module once the sizes are known.

Every `spacy.blank()` imports this module, so the transformer's code is imported only when it is asked for.
"""

from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model, noop

from ..nn.arguments import BilinearSpanCRF, SemiMarkovSpanCRF
from ..nn.backbone import RootBackbone
from ..nn.chart import ChartCKY
from ..nn.encoders import VectorEncoder
from ..nn.frames import FrameClassifier
from ..nn.gcn import ConstituencyGCN
from ..nn.predicates import PredicateBackbone
from ..nn.roles import RoleCRF
from ..nn.targets import TargetCRF
from .bridge import torch_model

EMBEDDED = "spacy-framesem.Embedded.v1"


@registry.architectures(EMBEDDED)
def embedded() -> Model:
    """Stands for the trained component of the same name in the pipeline that ships."""
    model: Model = noop()
    model.name = EMBEDDED
    return model


@registry.architectures("spacy-framesem.TransformerEncoder.v1")
def transformer_encoder(
    name: str,
    transformer_config: dict[str, Any] | None = None,
    freeze_embeddings: bool = False,
    piece_dropout: float = 0.0,
) -> Model:
    from . import sources

    return torch_model(
        "transformer_encoder",
        partial(sources.build_transformer, freeze_embeddings=freeze_embeddings, piece_dropout=piece_dropout),
        pretrained=True,
        prepare=partial(sources.prepare_transformer, name=name, transformer_config=transformer_config or {}),
        featurizer=sources.transformer_featurizer,
    )


@registry.architectures("spacy-framesem.StaticVectors.v1")
def static_vectors(width: int = 256) -> Model:
    from . import sources

    build = partial(VectorEncoder, width=width)
    return torch_model("static_vectors", build, prepare=sources.prepare_vectors, featurizer=sources.VectorFeaturizer)


@registry.architectures("spacy-framesem.ChartCKY.v1")
def chart_cky(width: int = 384, span_width: int = 96, dropout: float = 0.1, loss_weight: float = 1.0) -> Model:
    build = partial(ChartCKY, width=width, span_width=span_width, dropout=dropout, loss_weight=loss_weight)
    return torch_model("chart_cky", build)


@registry.architectures("spacy-framesem.ConstituencyGCN.v1")
def constituency_gcn(width: int = 64, depth: int = 2, dropout: float = 0.1) -> Model:
    return torch_model("constituency_gcn", partial(ConstituencyGCN, width=width, depth=depth, dropout=dropout))


@registry.architectures("spacy-framesem.RootPathBiLSTM.v1")
def root_path_bilstm(gcn: Model | None, tag_width: int = 32, hidden_width: int = 96, dropout: float = 0.1) -> Model:
    settings = {"tag_width": tag_width, "hidden_width": hidden_width, "dropout": dropout}
    return torch_model("root_path_bilstm", partial(_build_root_backbone, gcn, settings))


def _build_root_backbone(gcn: Model | None, settings: dict[str, Any], *, input_width: int, labels: int) -> RootBackbone:
    layer = gcn.attrs["build"](labels=labels) if gcn else None
    return RootBackbone(input_width=input_width, labels=labels, gcn=layer, **settings)


@registry.architectures("spacy-framesem.TargetCRF.v1")
def target_crf(width: int = 192, lexicon_width: int = 32, dropout: float = 0.2, l2: float = 0.01) -> Model:
    return torch_model(
        "target_crf", partial(TargetCRF, width=width, lexicon_width=lexicon_width, dropout=dropout, l2=l2)
    )


@registry.architectures("spacy-framesem.FrameClassifier.v1")
def frame_classifier(
    width: int = 320, dropout: float = 0.15, unmasked_weight: float = 0.5, prior_scale: float = 10.0
) -> Model:
    build = partial(
        FrameClassifier, width=width, dropout=dropout, unmasked_weight=unmasked_weight, prior_scale=prior_scale
    )
    return torch_model("frame_classifier", build)


@registry.architectures("spacy-framesem.PredicatePathBiLSTM.v1")
def predicate_path_bilstm(
    width: int = 224, embedding_width: int = 64, conditioned: bool = True, dropout: float = 0.1
) -> Model:
    build = partial(
        PredicateBackbone, width=width, embedding_width=embedding_width, conditioned=conditioned, dropout=dropout
    )
    return torch_model("predicate_path_bilstm", build)


@registry.architectures("spacy-framesem.BilinearSpanCRF.v1")
def bilinear_span_crf(width: int = 128, l2: float = 0.01) -> Model:
    return torch_model("bilinear_span_crf", partial(BilinearSpanCRF, width=width, l2=l2))


@registry.architectures("spacy-framesem.SemiMarkovSpanCRF.v1")
def semi_markov_span_crf(pair_width: int = 32, threshold: float = 0.2, dropout: float = 0.1) -> Model:
    build = partial(SemiMarkovSpanCRF, pair_width=pair_width, threshold=threshold, dropout=dropout)
    return torch_model("semi_markov_span_crf", build)


@registry.architectures("spacy-framesem.RoleCRF.v1")
def role_crf(backbone: Model, spans: Model, width: int = 128, dropout: float = 0.15, l2: float = 0.01) -> Model:
    return torch_model(
        "role_crf", partial(_build_role_crf, backbone, spans, {"width": width, "dropout": dropout, "l2": l2})
    )


def _build_role_crf(
    backbone: Model, spans: Model, settings: dict[str, Any], *, elements: int, names: int, **sizes: int
) -> RoleCRF:
    encoder = backbone.attrs["build"](**sizes)
    finder = spans.attrs["build"](
        word_width=encoder.width,
        predicate_width=encoder.predicate_width,
        node_width=sizes["node_width"],
        role_width=settings["width"],
    )
    return RoleCRF(backbone=encoder, spans=finder, elements=elements, names=names, **settings)
