"""Extraction of a spaCy pipeline's weights into arrays, with checks on its architecture."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

# Components that score each token's vector with one linear layer.
CLASSIFIERS = ("tagger", "morphologizer", "trainable_lemmatizer")
_COMPONENT_RANKS = frozendict(tok2vec=0, parser=1, attribute_ruler=2, lemmatizer=3)


class UnsupportedPipelineError(Exception):
    """The fast path cannot run the pipeline. The message is a clause that gives the reason."""


class Linear(NamedTuple):
    weights: np.ndarray  # (output, input)
    bias: np.ndarray


class Maxout(NamedTuple):
    """A maxout layer with the layer norm that follows it."""

    weights: np.ndarray  # (piece, output, input)
    bias: np.ndarray  # (piece, output)
    norm: np.ndarray  # (2, output): gains, then offsets


class HashTable(NamedTuple):
    attribute: str
    seed: int
    rows: np.ndarray


class ParserWeights(NamedTuple):
    projection: Linear
    features: np.ndarray  # (slot, piece, output, input)
    padding: np.ndarray  # (slot, piece, output), used for an empty slot
    bias: np.ndarray  # (piece, output)
    scorer: Linear
    moves: list[str]  # such as "S" and "L-det"
    unseen: list[int]  # moves absent from the training data


@dataclass(frozen=True)
class Weights:
    tables: list[HashTable]
    vector_projection: np.ndarray | None  # None if the pipeline has no static vectors
    mixer: Maxout
    layers: list[Maxout]
    classifiers: dict[str, Linear]
    parser: ParserWeights


def require_support(condition: object, reason: str) -> None:
    if not condition:
        raise UnsupportedPipelineError(reason)


def read_weights(components: dict[str, Any]) -> Weights:
    model = components["tok2vec"].model
    (extractor,) = _find_nodes(model, "extract_features")
    tables = [
        HashTable(attribute, node.attrs["seed"], node.get_param("E"))
        for attribute, node in zip(
            extractor.attrs["columns"], _find_nodes(model, "hashembed"), strict=True
        )
    ]
    mixer, *layers = (
        Maxout(
            node.get_param("W").swapaxes(0, 1),
            node.get_param("b").T,
            np.stack([norm.get_param("G"), norm.get_param("b")]),
        )
        for node, norm in zip(
            _find_nodes(model, "maxout"), _find_nodes(model, "layernorm"), strict=True
        )
    )
    width = mixer.bias.shape[1]
    require_support(
        layers and all(layer.weights.shape[1:] == (width, 3 * width) for layer in layers),
        "its encoder's window is not one token to each side",
    )
    require_support(width % 32 == 0, "its encoder's width is not a multiple of 32")
    static_nodes = _find_nodes(model, "static_vectors")
    return Weights(
        tables=tables,
        vector_projection=static_nodes[0].get_param("W") if static_nodes else None,
        mixer=mixer,
        layers=layers,
        classifiers={
            name: _read_linear(*_find_nodes(component.model, "softmax"))
            for name, component in components.items()
            if name in CLASSIFIERS
        },
        parser=_read_parser(components["parser"]),
    )


def _find_nodes(model: Any, name: str) -> list[Any]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


def _read_linear(node: Any) -> Linear:
    return Linear(node.get_param("W"), node.get_param("b"))


def read_components(nlp: Any) -> dict[str, Any]:
    """Return the components of `nlp` by factory name, in the pipeline's order."""
    components: dict[str, Any] = {}
    ranks = []
    for name, component in nlp.pipeline:
        config = nlp.get_pipe_config(name)
        factory = config["factory"]
        require_support(
            (factory in _COMPONENT_RANKS or factory in CLASSIFIERS) and factory not in components,
            f"it has the component {name!r}",
        )
        components[factory] = component
        ranks.append(_COMPONENT_RANKS.get(factory, 1))
        model = config.get("model") or {}
        if factory == "tok2vec":
            _require_architecture(model.get("embed"), "MultiHashEmbed.v2")
            _require_architecture(model.get("encode"), "MaxoutWindowEncoder.v2")
        elif ranks[-1] == 1:
            _require_architecture(model.get("tok2vec"), "Tok2VecListener.v1")
            expected = "TransitionBasedParser.v2" if factory == "parser" else "Tagger.v"
            _require_architecture(model, expected)
    require_support(
        "tok2vec" in components and "parser" in components, "it has no shared tok2vec layer"
    )
    require_support(ranks == sorted(ranks), "its components are in an unsupported order")
    return components


def _require_architecture(config: dict[str, Any] | None, expected: str) -> None:
    actual = (config or {}).get("@architectures", "another architecture")
    require_support(
        actual.startswith(f"spacy.{expected}"), f"it uses {actual} instead of spacy.{expected}"
    )


def _read_parser(parser: Any) -> ParserWeights:
    model = parser.model
    moves = [parser.moves.get_class_name(move) for move in range(parser.moves.n_moves)]
    require_support(parser.cfg["beam_width"] == 1, "its parser uses beam search")
    require_support(not any(move.endswith("-subtok") for move in moves), "its parser merges tokens")
    require_support(model.attrs["has_upper"], "its parser has no hidden layer")
    (lower,) = _find_nodes(model, "precomputable_affine")
    slot_count, width, piece_count, _ = lower.get_param("W").shape
    require_support(
        slot_count == 8 and piece_count > 1 and width % 32 == 0,
        "its parser has an unsupported shape",
    )
    projection, scorer = map(_read_linear, _find_nodes(model, "linear"))
    return ParserWeights(
        projection=projection,
        features=lower.get_param("W").swapaxes(1, 2),
        padding=lower.get_param("pad")[0].swapaxes(1, 2),
        bias=lower.get_param("b").T,
        scorer=Linear(scorer.weights[: len(moves)], scorer.bias[: len(moves)]),
        moves=moves,
        unseen=[move for move in model.attrs["unseen_classes"] if move < len(moves)],
    )
