"""Writes PNG files from the specification, with nothing of libpng."""

import struct
import zlib

import numpy as np

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
# First row, first column, and the steps between rows and between columns.
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2),
         (1, 0, 2, 1)]


def chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def start(height: int, width: int, depth: int, colour_type: int, interlaced: bool = False) -> bytes:
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)


def scanline(samples: np.ndarray, depth: int) -> bytes:
    """One row, after the byte that says it is not filtered."""
    bits = samples.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
    return b"\0" + np.packbits(bits).tobytes()


def picture(samples: np.ndarray, depth: int, colour_type: int, interlaced: bool = False,
            chunks: bytes = b"") -> bytes:
    """`samples` is [H, W, C]. `chunks` go before the pixels, which are split in two chunks."""
    passes = [samples[y::dy, x::dx] for y, x, dy, dx in ADAM7] if interlaced else [samples]
    pixels = zlib.compress(b"".join(scanline(row, depth) for rows in passes if rows.size
                                    for row in rows))
    return (start(samples.shape[0], samples.shape[1], depth, colour_type, interlaced) + chunks
            + chunk(b"IDAT", pixels[:5]) + chunk(b"IDAT", pixels[5:]) + chunk(b"IEND", b""))
