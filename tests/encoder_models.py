"""Tiny, randomly initialized sentence-transformers model directories, for offline tests."""

import json
import string

import numpy as np
from safetensors.numpy import save_file

HIDDEN_SIZE = 64
MAX_LENGTH = 48
_INTERMEDIATE_SIZE, _LAYER_COUNT, _HEAD_COUNT, _POSITION_COUNT = 128, 2, 2, 64
_CHARACTERS = string.ascii_lowercase + string.digits
_TOKENS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", *_CHARACTERS, *(f"##{c}" for c in _CHARACTERS)]
# In order: query, key, value, attention output, its norm, intermediate, output, its norm.
_BERT_MODULES = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
)
_LAYER_MODULES = {
    "mpnet": "attention.attn.q attention.attn.k attention.attn.v attention.attn.o "
    "attention.LayerNorm intermediate.dense output.dense output.LayerNorm",
    "distilbert": "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
}

# Keyword arguments of write_encoder_model, for the models that have recorded reference vectors.
REFERENCE_VARIANTS = {
    "bert": {},
    "bert-cls": {"pooling_mode": "cls_token", "normalize": True},
    "mpnet": {"model_type": "mpnet"},
    "roberta": {"model_type": "roberta"},
    "xlm-roberta": {"model_type": "xlm-roberta"},
    "distilbert-dense": {"model_type": "distilbert", "dense_size": 128},
    "static": {"model_type": "static"},
}
REFERENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REFERENCE_TEXTS = [
    *("a", "the", "car", "automobile", "duty", "tax", "responsibility", "culture", "expression"),
    *("pod", "node", "brain", "brainstem", "integrate", "interfere", "hot", "cold", "quickly"),
    *("v1beta1", "Paris", "été", "Straße", "東京"),
    "stem cell",
    "  leading and trailing space ",
    "gene expression level",
    "state-of-the-art",
    "a phrase that is longer than the maximum length of the tiny models, which truncate it",
]


def _write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")


def _write_tokenizer(directory):
    """Write a WordPiece tokenizer with one token per character."""
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": None,
            "lowercase": True,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: index for index, token in enumerate(_TOKENS)},
        },
    }
    _write_json(directory / "tokenizer.json", tokenizer)
    options = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "[PAD]"}
    options["model_input_names"] = ["input_ids", "attention_mask"]
    _write_json(directory / "tokenizer_config.json", options)


def _create_parameters(random, name, shape):
    """Return a linear layer's parameters for a 2-D `shape`, and a layer norm's for a 1-D one."""
    mean, deviation = (0, shape[1] ** -0.5) if len(shape) == 2 else (1, 0.2)
    return {
        f"{name}.weight": random.normal(mean, deviation, shape),
        f"{name}.bias": random.normal(0, 0.1, shape[0]),
    }


def _save_tensors(directory, tensors):
    tensors = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
    save_file(tensors, directory / "model.safetensors", {"format": "pt"})


def _write_transformer(directory, model_type, random):
    size = HIDDEN_SIZE
    config = {
        "model_type": model_type,
        "vocab_size": len(_TOKENS),
        "max_position_embeddings": _POSITION_COUNT,
        "pad_token_id": 1,
    }
    if model_type == "distilbert":
        keys = "dim hidden_dim n_layers n_heads activation"
    else:
        keys = "hidden_size intermediate_size num_hidden_layers num_attention_heads hidden_act"
    values = size, _INTERMEDIATE_SIZE, _LAYER_COUNT, _HEAD_COUNT, "gelu"
    _write_json(directory / "config.json", config | dict(zip(keys.split(), values, strict=True)))
    _write_json(directory / "sentence_bert_config.json", {"max_seq_length": MAX_LENGTH})

    tensors = _create_parameters(random, "embeddings.LayerNorm", (size,))
    row_counts = {"word": len(_TOKENS), "position": _POSITION_COUNT}
    if model_type == "mpnet":
        tensors["encoder.relative_attention_bias.weight"] = random.normal(0, 2, (32, _HEAD_COUNT))
    elif model_type != "distilbert":
        row_counts["token_type"] = 2
    for table, row_count in row_counts.items():
        tensors[f"embeddings.{table}_embeddings.weight"] = random.normal(0, 1, (row_count, size))
    stack = "transformer" if model_type == "distilbert" else "encoder"
    modules = _LAYER_MODULES.get(model_type, _BERT_MODULES).split()
    feed_forward_shapes = [(_INTERMEDIATE_SIZE, size), (size, _INTERMEDIATE_SIZE)]
    shapes = [*[(size, size)] * 4, (size,), *feed_forward_shapes, (size,)]
    for index in range(_LAYER_COUNT):
        for module, shape in zip(modules, shapes, strict=True):
            tensors |= _create_parameters(random, f"{stack}.layer.{index}.{module}", shape)
    _save_tensors(directory, tensors)


def write_encoder_model(
    directory, model_type="bert", pooling_mode="mean_tokens", dense_size=0, normalize=False, seed=0
):
    """Write a model to `directory` and return `directory`. Its vectors reflect spelling only."""
    random = np.random.RandomState(seed)  # unlike Generator, its stream is stable across releases
    _write_tokenizer(directory)
    if model_type == "static":
        modules = {"": "StaticEmbedding"}
        table = random.normal(0, 1, (len(_TOKENS), HIDDEN_SIZE))
        _save_tensors(directory, {"embedding.weight": table})
    else:
        modules = {"": "Transformer", "1_Pooling": "Pooling"}
        _write_transformer(directory, model_type, random)
        pooling = {"word_embedding_dimension": HIDDEN_SIZE, "pooling_mode_mean_tokens": False}
        pooling[f"pooling_mode_{pooling_mode}"] = True
        _write_json(directory / "1_Pooling/config.json", pooling)
    if dense_size:
        modules["2_Dense"] = "Dense"
        dense = {"in_features": HIDDEN_SIZE, "out_features": dense_size, "bias": True}
        dense["activation_function"] = "torch.nn.modules.activation.Tanh"
        _write_json(directory / "2_Dense/config.json", dense)
        tensors = _create_parameters(random, "linear", (dense_size, HIDDEN_SIZE))
        _save_tensors(directory / "2_Dense", tensors)
    if normalize:
        modules["3_Normalize"] = "Normalize"
    entries = [
        {"name": name, "path": path, "type": f"sentence_transformers.models.{name}"}
        for path, name in modules.items()
    ]
    _write_json(directory / "modules.json", entries)
    return directory
