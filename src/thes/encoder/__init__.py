"""Runtime for sentence-transformers encoders, without PyTorch."""

from thes.encoder.errors import EncoderError, HubUnreachableError, InvalidEncoderError

# Lazy, so that locating an encoder does not import numba.
lazy from thes.encoder.locate import EncoderDescription, locate_encoder
lazy from thes.encoder.model import Encoder, load_encoder

__all__ = [
    "Encoder",
    "EncoderDescription",
    "EncoderError",
    "HubUnreachableError",
    "InvalidEncoderError",
    "load_encoder",
    "locate_encoder",
]
