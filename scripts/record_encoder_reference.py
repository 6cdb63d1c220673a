"""Record the vectors of sentence-transformers that tests/encoder compares with.

Run it with a Python that has sentence-transformers. It does not import thes.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sentence_transformers import SentenceTransformer

TESTS_DIRECTORY = Path(__file__).resolve().parents[1] / "tests"


def main():
    sys.path.insert(0, str(TESTS_DIRECTORY))
    import encoder_models

    with TemporaryDirectory() as directory:
        models = {
            name: encoder_models.write_encoder_model(Path(directory, name), **options)
            for name, options in encoder_models.REFERENCE_VARIANTS.items()
        }
        models["pretrained"] = encoder_models.REFERENCE_MODEL
        vectors = {
            name: SentenceTransformer(str(model), device="cpu")
            .encode(encoder_models.REFERENCE_TEXTS)
            .astype(np.float16)
            for name, model in models.items()
        }
    np.savez_compressed(TESTS_DIRECTORY / "encoder" / "reference_vectors.npz", **vectors)


if __name__ == "__main__":
    main()
