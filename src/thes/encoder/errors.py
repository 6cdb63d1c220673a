"""Errors in locating and loading an encoder."""

from thes.errors import ThesError


class EncoderError(ThesError):
    """The encoder cannot be used."""


class HubUnreachableError(EncoderError):
    """The encoder is not cached, and the model hub does not respond. A retry may succeed."""


class InvalidEncoderError(EncoderError):
    """The encoder does not exist, is damaged or has an unsupported architecture."""
