"""Vectors against the reference implementation, and their reproducibility."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from encoder_models import REFERENCE_MODEL, REFERENCE_TEXTS, REFERENCE_VARIANTS, write_encoder_model
from numba.core.codegen import get_host_cpu_features
from safetensors.numpy import load_file, save_file

from thes.encoder import HubUnreachableError, load_encoder, locate_encoder

REFERENCE_PATH = Path(__file__).with_name("reference_vectors.npz")
EMBED_SCRIPT = """
import sys
from thes.encoder import linear, load_encoder, locate_encoder
print(linear.INSTRUCTION_SET)
print(load_encoder(locate_encoder(sys.argv[1], print)).embed(sys.argv[2:]).tobytes().hex())
"""


def embed_texts(model, texts=REFERENCE_TEXTS):
    return load_encoder(locate_encoder(model, print)).embed(texts)


def assert_matches_reference(actual, name, min_cosine):
    with np.load(REFERENCE_PATH) as reference:
        expected = reference[name].astype(np.float32)
    assert (actual.dtype, actual.shape) == (np.float32, expected.shape)
    actual_norms, expected_norms = np.linalg.norm([actual, expected], axis=2)
    np.testing.assert_allclose(actual_norms, expected_norms, rtol=0.02)
    centered = np.array([actual - actual.mean(axis=0), expected - expected.mean(axis=0)])
    cosines = centered.prod(axis=0).sum(axis=1) / np.linalg.norm(centered, axis=2).prod(axis=0)
    assert cosines.min() > min_cosine


@pytest.mark.parametrize("name", REFERENCE_VARIANTS)
def test_architecture_matches_reference(tmp_path, name):
    directory = write_encoder_model(tmp_path / "model", **REFERENCE_VARIANTS[name])
    assert_matches_reference(embed_texts(directory), name, 0.997)


def test_pretrained_model_matches_reference():
    try:
        vectors = embed_texts(REFERENCE_MODEL)
    except HubUnreachableError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    assert_matches_reference(vectors, "pretrained", 0.995)


def test_vector_is_independent_of_batch(model_directory):
    description = pickle.loads(pickle.dumps(locate_encoder(model_directory, print)))
    encoder = load_encoder(description)
    texts = [*REFERENCE_TEXTS, ""]
    expected = np.concatenate([encoder.embed([text]) for text in texts])
    indices = np.random.default_rng(0).integers(len(texts), size=300)
    actual = encoder.embed([texts[index] for index in indices])
    assert actual.tobytes() == expected[indices].tobytes()
    assert encoder.embed([]).shape == (0, description.dimension) == (0, 128)


@pytest.mark.parametrize(
    ("instruction_set", "features"),
    [("generic", ""), ("avx2", "+avx2,+fma"), ("avxvnni", "+avx2,+fma,+avxvnni")],
)
def test_vector_is_independent_of_cpu(model_directory, tmp_path, instruction_set, features):
    if features and not set(features.split(",")) <= set(get_host_cpu_features().split(",")):
        pytest.skip(f"the CPU lacks {instruction_set}")
    environment = os.environ | {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": features,
        "THES_CACHE": str(tmp_path / "other-cache"),
    }
    command = [sys.executable, "-c", EMBED_SCRIPT, model_directory, *REFERENCE_TEXTS]
    output = subprocess.check_output(command, env=environment, text=True)
    assert output.split() == [instruction_set, embed_texts(model_directory).tobytes().hex()]


def test_static_model_gives_zero_vector_for_empty_text(tmp_path):
    vectors = embed_texts(write_encoder_model(tmp_path / "model", "static"), ["", "car", " "])
    assert vectors.any(axis=1).tolist() == [False, True, False]


def test_float16_weights_with_a_base_model_prefix(model_directory):
    expected = embed_texts(model_directory)
    path = model_directory / "model.safetensors"
    tensors = {f"mpnet.{name}": value.astype(np.float16) for name, value in load_file(path).items()}
    path.unlink()
    save_file(tensors, path)
    np.testing.assert_allclose(embed_texts(model_directory), expected, atol=0.02)


@pytest.mark.parametrize("size", [0, 50, 5000])
def test_truncated_weight_cache_is_rewritten(model_directory, cache_directory, size):
    expected = embed_texts(model_directory)
    (path,) = cache_directory.glob("encoders/*.npy")
    content = path.read_bytes()
    path.write_bytes(content[:size])
    np.testing.assert_array_equal(embed_texts(model_directory), expected)
    assert path.read_bytes() == content


def test_unwritable_cache_gives_the_same_vectors(model_directory, monkeypatch):
    expected = embed_texts(model_directory)
    monkeypatch.setenv("THES_CACHE", str(model_directory / "config.json"))
    np.testing.assert_array_equal(embed_texts(model_directory), expected)
