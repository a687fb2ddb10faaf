"""The component factories.

Every `spacy.blank()` imports this module, so a component's code is imported only when one is made.
"""

from importlib import import_module
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..tokens.extensions import install_extensions
from .architectures import EMBEDDED

# One block and nothing else, so that a config which names another architecture replaces all of it.
_BARE = {"model": {"@architectures": EMBEDDED}}
_TREE_SCORES = {"trees_f": 1.0, "trees_p": None, "trees_r": None, "tags_acc": None}

install_extensions()


def _make(module: str, kind: str, nlp: Language, name: str, model: Model, *, factory: str, **settings: Any) -> Any:
    if model.name == EMBEDDED:
        from .embedded import EmbeddedPipe

        return EmbeddedPipe(nlp, name, factory)
    return getattr(import_module(module, __package__), kind)(nlp.vocab, model, name, **settings)


@Language.factory("frame_encoder")
def make_frame_encoder(nlp: Language, name: str, model: Model) -> Any:
    return _make(".encoder", "FrameEncoder", nlp, name, model, factory="frame_encoder")


@Language.factory("tree_encoder", default_config={"head_rules": {}})
def make_tree_encoder(nlp: Language, name: str, model: Model, head_rules: dict[str, str]) -> Any:
    return _make(".tree_encoder", "TreeEncoder", nlp, name, model, factory="tree_encoder", head_rules=head_rules)


@Language.factory("chart_parser", default_config=_BARE, default_score_weights=_TREE_SCORES)
def make_chart_parser(nlp: Language, name: str, model: Model) -> Any:
    return _make(".chart_parser", "ChartParser", nlp, name, model, factory="chart_parser")


@Language.factory("benepar_parser", default_config={"model": "benepar_en3"}, default_score_weights=_TREE_SCORES)
def make_benepar_parser(nlp: Language, name: str, model: str) -> Any:
    from .benepar_parser import BeneparParser

    return BeneparParser(name, model)


@Language.factory("pcfg_parser", default_score_weights=_TREE_SCORES)
def make_pcfg_parser(nlp: Language, name: str, grammar: str) -> Any:
    from .pcfg_parser import PcfgParser

    return PcfgParser(name, grammar)


@Language.factory(
    "framenet_targets",
    default_config=_BARE,
    assigns=["doc._.frames"],
    default_score_weights={"targets_f": 1.0, "targets_p": None, "targets_r": None},
)
def make_framenet_targets(nlp: Language, name: str, model: Model) -> Any:
    return _make(".targets", "TargetFinder", nlp, name, model, factory="framenet_targets")


@Language.factory(
    "frame_classifier", default_config=_BARE, assigns=["doc._.frames"], default_score_weights={"frames_acc": 1.0}
)
def make_frame_classifier(nlp: Language, name: str, model: Model) -> Any:
    return _make(".classifier", "FrameNamer", nlp, name, model, factory="frame_classifier")


@Language.factory(
    "frame_roles",
    default_config=_BARE,
    assigns=["doc._.frames"],
    default_score_weights={"roles_f": 1.0, "roles_p": None, "roles_r": None, "end_to_end_f": 0.0},
)
def make_frame_roles(nlp: Language, name: str, model: Model) -> Any:
    return _make(".roles", "RoleLabeller", nlp, name, model, factory="frame_roles")
