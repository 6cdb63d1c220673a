"""Memory-mapped safetensors files. The safetensors library copies each tensor that it reads."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEADER_START = 8
_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_BASE_MODEL_PREFIXES = ("bert", "distilbert", "mpnet", "roberta")


def map_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """Return read-only views of the floating-point tensors by name, with bfloat16 as uint16."""
    tensors = {}
    try:
        content = np.asarray(np.memmap(path, np.uint8, "r"))
        data_start = _HEADER_START + int.from_bytes(content[:_HEADER_START].tobytes(), "little")
        for name, entry in json.loads(content[_HEADER_START:data_start].tobytes()).items():
            if dtype := _DTYPES.get(entry.get("dtype")):
                start, stop = entry["data_offsets"]
                prefix, _, suffix = name.partition(".")
                name = suffix if prefix in _BASE_MODEL_PREFIXES else name
                name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
                tensors[name] = content[data_start:][start:stop].view(dtype).reshape(entry["shape"])
    except ValueError as error:
        raise ValueError(f"{path} is truncated or is not a safetensors file") from error
    return tensors


def convert_to_float32(tensor: NDArray[Any]) -> NDArray[np.float32]:
    """Return a writable float32 copy of a tensor from `map_tensors`, or of some of its rows."""
    if tensor.dtype == np.uint16:
        return (tensor.astype(np.uint32) << 16).view(np.float32)
    return tensor.astype(np.float32)


def get_static_table(tensors: dict[str, NDArray[Any]]) -> NDArray[Any]:
    """Return the (vocabulary_size, dimension) table of a static embedding model."""
    if len(tensors) != 1:
        raise ValueError(f"a static model must have 1 tensor, and it has {len(tensors)}")
    return next(iter(tensors.values()))
