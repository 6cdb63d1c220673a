"""Compare the encoder's speed and vectors with sentence-transformers on PyTorch, on one thread.

    python scripts/benchmark_encoder.py WORDS.txt --reference-python PATH [--encoder NAME_OR_DIR]

WORDS.txt has one word or phrase per line, and PATH is a Python that has sentence-transformers.
Times are CPU seconds after loading and warm-up. The reference runs at its best batch size.
"""

import argparse
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

BATCH_SIZES = (32, 128, 512)


def measure_embedding(embed, texts):
    embed(texts[:8])
    start = time.process_time()
    vectors = embed(texts)
    return time.process_time() - start, vectors


def run_reference(model_directory, texts, output_path):
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer(model_directory, device="cpu")
    runs = [
        measure_embedding(partial(model.encode, batch_size=size), texts) for size in BATCH_SIZES
    ]
    seconds, vectors = min(runs, key=lambda run: run[0])
    np.savez(output_path, seconds=seconds, vectors=vectors)


def format_cosines(first, second):
    norms = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    cosines = (first * second).sum(axis=1) / norms
    return f"mean {cosines.mean():.4f}, minimum {cosines.min():.4f}"


def compare_with_reference(arguments, texts):
    from thes.encoder import load_encoder, locate_encoder
    from thes.encoder.linear import INSTRUCTION_SET

    description = locate_encoder(arguments.encoder, print)
    seconds, vectors = measure_embedding(load_encoder(description).embed, texts)
    with TemporaryDirectory() as directory:
        output_path = Path(directory, "reference.npz")
        command = [arguments.reference_python, __file__, arguments.words]
        options = ["--encoder", description.directory, "--reference-output", output_path]
        subprocess.run(command + options, check=True)
        with np.load(output_path) as reference:
            reference_seconds, expected = float(reference["seconds"]), reference["vectors"]
    centered = vectors - vectors.mean(axis=0), expected - expected.mean(axis=0)
    print(f"{description.name}, {len(texts):,} texts")
    print(f"thes ({INSTRUCTION_SET}): {seconds:.2f} s")
    print(f"sentence-transformers: {reference_seconds:.2f} s")
    print(f"speedup: {reference_seconds / seconds:.1f}x")
    print(f"cosine: {format_cosines(vectors, expected)}")
    print(f"cosine after subtracting the mean vector: {format_cosines(*centered)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/paraphrase-mpnet-base-v2")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--reference-python", help="a Python that has sentence-transformers")
    mode.add_argument("--reference-output", help="run only the reference, and save its result")
    arguments = parser.parse_args()
    texts = arguments.words.read_text(encoding="utf-8").splitlines()
    if arguments.reference_output:
        run_reference(arguments.encoder, texts, arguments.reference_output)
    else:
        compare_with_reference(arguments, texts)


if __name__ == "__main__":
    main()
