"""Zstandard compression of byte-shuffled arrays.

Shuffling groups the bytes of equal significance into planes, since high bytes compress best.
"""

from compression import zstd

import numpy as np

_ZSTD_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}


def compress_array(array: np.ndarray) -> bytes:
    byte_planes = np.ascontiguousarray(array).view(np.uint8).reshape(-1, array.dtype.itemsize).T
    compressor = zstd.ZstdCompressor(options=_ZSTD_OPTIONS)
    compressor.set_pledged_input_size(array.nbytes)
    # A separate block gives each plane its own entropy code.
    blocks = [compressor.compress(plane.tobytes(), compressor.FLUSH_BLOCK) for plane in byte_planes]
    return b"".join(blocks) + compressor.flush()


def decompress_array(data: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Fill `out`, of the original dtype and length. Raise ValueError if `data` is corrupt."""
    try:
        byte_count = zstd.get_frame_info(data.data).decompressed_size
        if byte_count != out.nbytes:
            raise ValueError(f"Frame has {byte_count} bytes, expected {out.nbytes}")
        byte_planes = np.frombuffer(zstd.decompress(data.data), np.uint8)
    except zstd.ZstdError as error:
        raise ValueError(str(error)) from error
    out_bytes = out.view(np.uint8).reshape(-1, out.itemsize)
    for byte_index, plane in enumerate(byte_planes.reshape(out.itemsize, -1)):
        out_bytes[:, byte_index] = plane
    return out
