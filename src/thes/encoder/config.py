"""The configuration files of a sentence-transformers model."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from thes.encoder.errors import InvalidEncoderError

# Maps a path relative to the model's root to a local file, or to None if the model lacks it.
type FileResolver = Callable[[str], Path | None]

MODEL_TYPES = ("bert", "camembert", "distilbert", "mpnet", "roberta", "xlm-roberta")
_MAX_TOKEN_COUNT = 512
_DISTILBERT_KEYS = {
    "dim": "hidden_size",
    "hidden_dim": "intermediate_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "activation": "hidden_act",
}
_POOLING_MODES = {"mean_tokens": "mean", "cls_token": "cls"}


@dataclass(frozen=True)
class TransformerConfig:
    model_type: str
    hidden_size: int
    intermediate_size: int
    layer_count: int
    head_count: int
    epsilon: float
    first_position: int  # row of the position table for a text's first token
    max_length: int  # in tokens, including special tokens


@dataclass(frozen=True)
class DenseConfig:
    weights_path: Path
    output_size: int
    has_tanh: bool


@dataclass(frozen=True)
class EncoderConfig:
    weights_path: Path
    tokenizer_path: Path
    transformer: TransformerConfig | None  # None for a static embedding table
    lowercase: bool
    pooling_mode: str  # "mean" or "cls"
    dense_layers: tuple[DenseConfig, ...]
    normalize: bool


@contextmanager
def report_invalid_model(name: str) -> Iterator[None]:
    """Convert the errors that malformed model files cause to `InvalidEncoderError`."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OSError) as error:
        cause = f"the entry {error} is missing" if isinstance(error, KeyError) else error
        raise InvalidEncoderError(
            f"Cannot use the encoder {name}: {cause}. Name a complete sentence-transformers model "
            "with safetensors weights, such as sentence-transformers/paraphrase-mpnet-base-v2."
        ) from error


def _check_supported(key: str, value: Any, supported: tuple[str, ...]) -> None:
    if value not in supported:
        raise ValueError(f"{key} is {value!r}, and the supported values are {', '.join(supported)}")


def _parse_transformer(values: dict[str, Any], max_length: int) -> TransformerConfig:
    values = {_DISTILBERT_KEYS.get(key, key): value for key, value in values.items()}
    model_type = values.get("model_type")
    _check_supported("model_type", model_type, MODEL_TYPES)
    _check_supported("hidden_act", values["hidden_act"], ("gelu",))
    position_type = values.get("position_embedding_type", "absolute")
    _check_supported("position_embedding_type", position_type, ("absolute",))
    hidden_size, head_count = values["hidden_size"], values["num_attention_heads"]
    if hidden_size % 64 or head_count < 1 or hidden_size % (16 * head_count):
        raise ValueError(
            f"hidden_size is {hidden_size} with {head_count} heads, and must be a multiple of 64 "
            "with a multiple of 16 per head"
        )
    first_position = 0 if model_type in ("bert", "distilbert") else values["pad_token_id"] + 1
    return TransformerConfig(
        model_type=values["model_type"],
        hidden_size=hidden_size,
        intermediate_size=values["intermediate_size"],
        layer_count=values["num_hidden_layers"],
        head_count=head_count,
        epsilon=float(values.get("layer_norm_eps", 1e-12)),
        first_position=first_position,
        max_length=min(max_length, values["max_position_embeddings"] - first_position),
    )


def _parse_pooling_mode(values: dict[str, Any]) -> str:
    """Read either `pooling_mode` or the older Boolean `pooling_mode_*` keys."""
    prefix = "pooling_mode_"
    flags = [key.removeprefix(prefix) for key in values if key.startswith(prefix) and values[key]]
    mode = values.get("pooling_mode") or "+".join(_POOLING_MODES.get(flag, flag) for flag in flags)
    _check_supported("pooling_mode", mode, ("mean", "cls"))
    return mode


def read_config(resolve_file: FileResolver) -> EncoderConfig:
    """Resolve every file that the model needs. The weights come last, after all validation."""

    def require_file(directory: str, filename: str) -> Path:
        relative_path = str(PurePosixPath(directory, filename))
        if (path := resolve_file(relative_path)) is None:
            raise ValueError(f"it has no {relative_path}")
        return path

    def read_json(directory: str, filename: str, default: Any = None) -> Any:
        if default is not None and not resolve_file(str(PurePosixPath(directory, filename))):
            return default
        try:
            return json.loads(require_file(directory, filename).read_text(encoding="utf-8-sig"))
        except json.JSONDecodeError as error:
            raise ValueError(f"{filename} is not valid JSON ({error})") from error

    # Like sentence-transformers, mean-pool a plain transformer that has no modules.json.
    modules = read_json("", "modules.json", [{"type": "Transformer", "path": ""}])
    (input_type, root), *later_modules = (
        (module["type"].rpartition(".")[2], module["path"]) for module in modules
    )
    _check_supported("the first module", input_type, ("Transformer", "StaticEmbedding"))
    transformer, options = None, {}
    if input_type == "Transformer":
        options = read_json(root, "sentence_bert_config.json", {})
        max_length = options.get("max_seq_length") or _MAX_TOKEN_COUNT
        transformer = _parse_transformer(read_json(root, "config.json"), max_length)

    pooling_mode, dense_layers, normalize = "mean", [], False
    for module_type, directory in later_modules:
        supported = ("Normalize",) if normalize else ("Pooling", "Dense", "Normalize")
        _check_supported(f"the type of module {directory}", module_type, supported)
        if module_type == "Pooling":
            pooling_mode = _parse_pooling_mode(read_json(directory, "config.json"))
        elif module_type == "Dense":
            values = read_json(directory, "config.json")
            activation = values["activation_function"].rpartition(".")[2]
            _check_supported("activation_function", activation, ("Tanh", "Identity"))
            path = require_file(directory, "model.safetensors")
            dense_layers.append(DenseConfig(path, values["out_features"], activation == "Tanh"))
        else:
            normalize = True
    return EncoderConfig(
        tokenizer_path=require_file(root, "tokenizer.json"),
        weights_path=require_file(root, "model.safetensors"),
        transformer=transformer,
        lowercase=options.get("do_lower_case", False),
        pooling_mode=pooling_mode,
        dense_layers=tuple(dense_layers),
        normalize=normalize,
    )


def find_local_file(directory: Path, relative_path: str) -> Path | None:
    """The `FileResolver` of a model directory, once `directory` is bound."""
    path = directory / relative_path
    return path if path.is_file() else None
