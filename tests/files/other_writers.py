"""Usage: other_writers.py COPY_TENSOR FRAGKIT

Reads files that others wrote: .npy by NumPy, which also reads what fragkit writes, and PNG by
png_writer.py.
"""

import io
import itertools
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

try:
    import numpy as np
except ImportError:
    print("skipped: needs python3-numpy")
    sys.exit(77)

from copying import FRAGKIT, Case, npy, run_tests
from png_writer import GREY, GREY_ALPHA, PALETTE, RGB, RGBA, chunk, picture, start

FLOAT32_MAX = float(np.finfo(np.float32).max)
# The first float64 that rounds to no finite float32.
FLOAT32_OVERFLOW = 2.0**128 - 2.0**103
random = np.random.default_rng(1)


class Npy(Case):
    @staticmethod
    def values(code: str) -> np.ndarray:
        """24 values of a type, with the extremes of what fragkit takes of it."""
        if code == "b1":
            return random.integers(0, 2, 24).astype(code)
        if code[0] == "f":
            limits = np.finfo("f2" if code == "f2" else "f4")
            edges = [limits.min, limits.max, limits.smallest_subnormal, np.inf, -np.inf, np.nan]
            return np.append(edges, random.normal(size=18)).astype(code)
        low, high = max(np.iinfo(code).min, -2**31), min(np.iinfo(code).max, 2**31 - 1)
        return np.append([low, high], random.integers(low, high, 22)).astype(code)

    def test_each_type_order_and_version(self) -> None:
        codes = "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1".split()
        for code, endian, fortran, version in itertools.product(codes, "<>", (0, 1), (1, 2, 3)):
            with self.subTest(type=endian + code, fortran=fortran, version=version):
                array = self.values(code).astype(endian + code).reshape(2, 3, 4)
                self.assert_reads(npy(np.asfortranarray(array) if fortran else array, version),
                                  array.astype("f4" if code[0] == "f" else "i4"))

    def test_every_float16(self) -> None:
        halves = np.arange(2**16, dtype="u2").view("f2")
        self.assert_reads(npy(halves), halves.astype("f4"))

    def test_each_rank_and_no_elements(self) -> None:
        for shape in [(2, 3, 1, 2, 1, 3, 2, 2)[:rank] for rank in range(9)] + [(0,), (3, 0, 2)]:
            with self.subTest(shape=shape):
                array = np.array(random.normal(size=shape), "f4", order="F")
                self.assert_reads(npy(array), array)

    def test_float64_is_rounded_but_never_to_infinity(self) -> None:
        self.assert_reads(npy(np.array([np.nextafter(FLOAT32_OVERFLOW, 0), 1e-300])),
                          np.array([FLOAT32_MAX, 0], "f4"))
        self.assert_refused(npy(np.array([1, FLOAT32_OVERFLOW])), "too large for float32")
        self.assert_refused(npy(np.array([-1e300], ">f8")), "holds -1e+300")

    def test_other_types_are_named(self) -> None:
        for dtype, cause in [("c8", "complex numbers"), ("O", "Python objects"), ("U3", "text"),
                             ("S3", "text"), ("M8[ns]", "dates"), ("m8[s]", "durations"),
                             ("f4,i4", "structured")]:
            with self.subTest(dtype=dtype):
                self.assert_refused(npy(np.zeros(2, dtype)), cause)
        self.assert_refused(npy(np.zeros(2, [("größe ≥", "f4")]), 3), "structured")
        archive = io.BytesIO()
        np.savez(archive, np.zeros(2))
        self.assert_refused(archive.getvalue(), ".npz")


class Png(Case):
    # Sizes at which some of the interlacing's passes are empty, and rows end inside a byte.
    FORMS = list(itertools.product([(1, 1), (3, 2), (9, 13)], (False, True)))

    def assert_shows(self, contents: bytes, samples: np.ndarray, depth: int) -> None:
        self.assert_reads(contents, (samples / (2**depth - 1)).astype("f4"))

    def test_grey_and_colour_with_and_without_alpha(self) -> None:
        kinds = [(GREY, 1, depth) for depth in (1, 2, 4, 8, 16)]
        kinds += [(kind, channels, depth) for depth in (8, 16)
                  for kind, channels in [(GREY_ALPHA, 2), (RGB, 3), (RGBA, 4)]]
        for (kind, channels, depth), (size, interlaced) in itertools.product(kinds, self.FORMS):
            with self.subTest(kind=kind, depth=depth, size=size, interlaced=interlaced):
                samples = random.integers(0, 2**depth, (*size, channels))
                self.assert_shows(picture(samples, depth, kind, interlaced), samples, depth)
                if kind in (GREY, RGB):
                    clear = samples[0, 0]
                    key = chunk(b"tRNS", clear.astype(">u2").tobytes())
                    alpha = (samples != clear).any(axis=2) * (2**depth - 1)
                    self.assert_shows(picture(samples, depth, kind, interlaced, key),
                                      np.dstack([samples, alpha]), depth)

    def test_palettes(self) -> None:
        for depth, (size, interlaced) in itertools.product((1, 2, 4, 8), self.FORMS):
            with self.subTest(depth=depth, size=size, interlaced=interlaced):
                entries = random.integers(0, 256, (2**depth, 4)).astype("u1")
                entries[-1, 3] = 255  # The entries that tRNS leaves out are opaque.
                indices = random.integers(0, 2**depth, (*size, 1))
                colours = chunk(b"PLTE", entries[:, :3].tobytes())
                alphas = chunk(b"tRNS", entries[:-1, 3].tobytes())
                self.assert_shows(picture(indices, depth, PALETTE, interlaced, colours),
                                  entries[indices[..., 0], :3], 8)
                self.assert_shows(picture(indices, depth, PALETTE, interlaced, colours + alphas),
                                  entries[indices[..., 0]], 8)

    def test_other_chunks_change_nothing(self) -> None:
        samples = random.integers(0, 256, (2, 2, 3))
        chunks = (chunk(b"gAMA", struct.pack(">I", 100000)) + chunk(b"sBIT", b"\4\4\4")
                  + chunk(b"iCCP", b"name\0\0not a profile") + chunk(b"bKGD", bytes(6))
                  + chunk(b"prIv", b"private"))
        self.assert_shows(picture(samples, 8, RGB, chunks=chunks), samples, 8)

    def test_damaged_transparency_is_not_dropped(self) -> None:
        damaged = chunk(b"tRNS", b"\0\1").replace(b"tRNS\0\1", b"tRNS\0\2")
        self.assert_refused(picture(np.ones((1, 1, 1), int), 8, GREY, chunks=damaged), "tRNS: CRC")

    def test_huge_claims(self) -> None:
        most = 2**31 - 1
        for height, width in [(most, most), (1, most), (most, 1), (20000, 20000)]:
            self.assert_refused(start(height, width, 16, RGBA) + chunk(b"IDAT", bytes(100)),
                                "claims more pixels than it can hold")
        # At one bit a pixel, the file is long enough for its claim.
        self.assert_refused(start(1, most, 1, PALETTE) + chunk(b"PLTE", bytes(6))
                            + chunk(b"IDAT", bytes(300000)), "more pixels than a tensor can hold")


class Paths(Case):
    def test_spaces_and_letters_beyond_ascii(self) -> None:
        if subprocess.run([FRAGKIT, "info"], capture_output=True).returncode:
            print("skipped: the test of paths needs a GL driver")
            self.skipTest("no GL driver")
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "mes données 数据")
            folder.mkdir()
            (folder / "größe 1.glsl").write_text('#include "été.glsl"\n', "utf-8")
            (folder / "été.glsl").write_text("float process() { return A() + B(); }\n")
            (folder / "12:30, снимок.png").write_bytes(picture(np.ones((1, 2, 1), int), 1, GREY))
            (folder / "[1] a=b é.npy").write_bytes(npy(np.array([[[1.5], [2.5]]])))
            for locale in ("C", "C.UTF-8"):
                result = folder / f"résultat {locale}.npy"
                subprocess.run([FRAGKIT, "run", folder / "größe 1.glsl", "--out", result,
                                "--in", "A=12:30, снимок.png", "--in", "B=[1] a=b é.npy"],
                               cwd=folder, env={**os.environ, "LC_ALL": locale}, check=True)
                self.assertEqual(np.load(result).tolist(), [[[2.5], [3.5]]])


if __name__ == "__main__":
    run_tests()
