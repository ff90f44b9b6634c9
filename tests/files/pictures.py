"""Usage: pictures.py COPY_TENSOR FRAGKIT

Reads photographs that Pillow wrote, and has Pillow read the pictures that the command saves.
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
    from PIL import Image, ImageOps
except ImportError:
    print("skipped: needs python3-numpy and python3-pil")
    sys.exit(77)

from copying import FRAGKIT, Case, copy, npy, run_tests
from png_writer import GREY, GREY_ALPHA, PALETTE, RGB, RGBA, chunk, picture

random = np.random.default_rng(1)
# No side is a multiple of a block's.
PHOTO = random.integers(0, 256, (19, 27, 3)).astype("u1")
START_OF_FRAME, START_OF_SCAN, END = b"\xFF\xC0", b"\xFF\xDA", b"\xFF\xD9"
SHORT, LONG = 3, 4


def jpeg(mode: str = "RGB", **options: object) -> bytes:
    file = io.BytesIO()
    Image.fromarray(PHOTO).convert(mode).save(file, "JPEG", **options)
    return file.getvalue()


def exif(orientation: int, order: str, kind: int = SHORT) -> bytes:
    """The orientation is the second entry of a directory that does not follow the header."""
    value = struct.pack(order + ("H2x" if kind == SHORT else "I"), orientation)
    return ((b"II" if order == "<" else b"MM") + struct.pack(order + "HI4xH", 42, 12, 2)
            + struct.pack(order + "HHI4s", 0x010F, 2, 4, b"Cam")
            + struct.pack(order + "HHI", 0x0112, kind, 1) + value + bytes(4))


def with_segment(contents: bytes, data: bytes) -> bytes:
    return contents[:2] + b"\xFF\xE1" + struct.pack(">H", len(data) + 2) + data + contents[2:]


def as_shown(contents: bytes) -> np.ndarray:
    levels = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(contents))))
    return (np.atleast_3d(levels) / 255).astype("f4")


class Jpeg(Case):
    def test_grey_and_colour_in_each_coding(self) -> None:
        for mode, progressive, subsampling in itertools.product(("L", "RGB"), (0, 1), (0, 1, 2)):
            with self.subTest(mode=mode, progressive=progressive, subsampling=subsampling):
                contents = jpeg(mode, progressive=progressive, subsampling=subsampling)
                self.assert_reads(contents, as_shown(contents))

    def test_the_colours_are_those_that_were_saved(self) -> None:
        actual = np.load(io.BytesIO(copy(jpeg(quality=100, subsampling=0)).stdout))
        np.testing.assert_allclose(actual * 255, PHOTO, atol=4.5)

    def test_each_orientation(self) -> None:
        for orientation, order, kind in itertools.product(range(1, 9), "<>", (SHORT, LONG)):
            with self.subTest(orientation=orientation, order=order, kind=kind):
                contents = with_segment(jpeg(), b"Exif\0\0" + exif(orientation, order, kind))
                self.assert_reads(contents, as_shown(contents))

    def test_exif_among_other_segments(self) -> None:
        contents = with_segment(jpeg(icc_profile=bytes(70000)), b"Exif\0\0" + exif(6, ">") + jpeg())
        contents = with_segment(contents, b"http://ns.adobe.com/xap/1.0/\0<x/>")
        self.assert_reads(contents, np.rot90(as_shown(jpeg()), -1))

    def test_exif_without_a_valid_orientation_changes_nothing(self) -> None:
        turned = exif(6, "<")
        blocks = [exif(0, "<"), exif(9, ">"), turned[:4] + b"\xFF" * 4 + turned[8:]]
        for block in blocks + [turned[:size] for size in range(turned.index(b"\6\0") + 2)]:
            self.assert_reads(with_segment(jpeg(), b"Exif\0\0" + block), as_shown(jpeg()))

    def test_the_oddities_of_cameras_change_nothing(self) -> None:
        plain = jpeg()
        parameters = plain.index(START_OF_SCAN) + 11
        for contents in [plain + b"a video", plain + jpeg("L"), plain[:-2] + bytes(20) + END,
                         plain.replace(START_OF_FRAME, bytes(3) + START_OF_FRAME),
                         plain.replace(b"JFIF\0\1", b"JFIF\0\2"),
                         plain[:parameters] + bytes(3) + plain[parameters + 3:]]:
            self.assert_reads(contents, as_shown(plain))

    def test_a_file_cut_short_is_refused(self) -> None:
        for contents in (jpeg(), jpeg(progressive=True)):
            for size in [*range(2, len(contents), 37), len(contents) - 2, len(contents) - 1]:
                with self.subTest(size=size):
                    self.assert_refused(contents[:size], "cannot read -: ")
            self.assert_refused(contents[:-20], "truncated")
            self.assert_refused(contents[:-20] + END, "premature end")
        scans = jpeg(progressive=True).split(START_OF_SCAN)
        for count in range(2, len(scans)):
            self.assert_refused(START_OF_SCAN.join(scans[:count]) + END, "lacks some of its scans")

    def test_damage_to_the_pixels_is_refused(self) -> None:
        plain = jpeg()
        at = plain.index(START_OF_SCAN) + 100
        for contents in [plain[:at] + plain[at + 200:], plain[:at] + b"\xFF\xD3" + plain[at:],
                         plain[:at] + bytes(500) + plain[at:]]:
            self.assert_refused(contents, "Corrupt JPEG data")

    def test_what_cannot_be_read_is_named(self) -> None:
        self.assert_refused(jpeg("CMYK"), "CMYK")
        self.assert_refused(jpeg().replace(START_OF_FRAME + b"\0\x11\x08",
                                           START_OF_FRAME + b"\0\x11\x0C"), "precision 12")
        for name in ("GIF", "BMP", "TIFF"):
            file = io.BytesIO()
            Image.fromarray(PHOTO).save(file, name)
            self.assert_refused(file.getvalue(), f"is a {name} picture")

    def test_huge_claims(self) -> None:
        for contents in (jpeg(), jpeg(progressive=True)):
            size = struct.pack(">BHH", 8, *PHOTO.shape[:2])
            self.assert_refused(contents.replace(size, struct.pack(">BHH", 8, 65000, 60000)),
                                "60000 by 65000 pixels are more than the limit of 268435456")
            self.assert_refused(contents.replace(size, struct.pack(">BHH", 8, 4000, 4000)),
                                "premature end")


class PngOrientation(Case):
    def test_each_orientation(self) -> None:
        for orientation, order in itertools.product(range(1, 9), "<>"):
            with self.subTest(orientation=orientation, order=order):
                contents = picture(PHOTO, 8, RGB, chunks=chunk(b"eXIf", exif(orientation, order)))
                self.assert_reads(contents, as_shown(contents))

    def test_after_the_pixels_and_in_16_bits(self) -> None:
        samples = random.integers(0, 2**16, (2, 3, 2))
        end = chunk(b"IEND", b"")
        contents = picture(samples, 16, GREY_ALPHA).replace(end, chunk(b"eXIf", exif(8, "<")) + end)
        self.assert_reads(contents, (np.rot90(samples) / 65535).astype("f4"))


class Saving(Case):
    COPY = "float process() { return A(); }"
    ONLY_ES2 = os.environ.get("MESA_GLES_VERSION_OVERRIDE") == "2.0"
    TARGETS = ["es100"] if ONLY_ES2 else ["es300", "gl330", "es100"]

    def setUp(self) -> None:
        if subprocess.run([FRAGKIT, "info"], capture_output=True).returncode:
            print("skipped: the tests of saving need a GL driver")
            self.skipTest("no GL driver")
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.output = self.folder / "out.png"

    def command(self, status: int, arguments: str, kernel: str = "", **files: bytes) -> str:
        """Saves to `self.output`, and returns what was said."""
        for name, contents in files.items():
            (self.folder / name).write_bytes(contents)
        outcome = subprocess.run([FRAGKIT, *arguments.split(), "--out", "out.png"], input=kernel,
                                 cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return outcome.stderr

    def assert_saved(self, levels: object, depth: int) -> None:
        contents = self.output.read_bytes()
        self.assertEqual(contents[contents.index(b"IHDR") + 12], depth)
        expected = np.atleast_3d(np.array(levels))
        self.assert_reads(contents, (expected / (2**depth - 1)).astype("f4"))
        # Pillow keeps 16 bits only of grey.
        if depth == 8 or expected.shape[2] == 1:
            with Image.open(self.output) as saved:
                np.testing.assert_array_equal(np.atleast_3d(np.asarray(saved)), expected)

    def test_integers_are_levels(self) -> None:
        for target in self.TARGETS:
            self.command(0, f"run - --in A=[[0,50,200,255]]:int32 --target {target}",
                         "int process() { return A(); }")
            self.assert_saved([[0, 50, 200, 255]], 8)
        self.command(0, "op Identity --in a", a=npy(PHOTO))
        self.assert_saved(PHOTO, 8)

    def test_an_integer_that_is_no_level_is_refused(self) -> None:
        self.output.write_text("precious")
        for value in (256, -1, 2**31 - 1):
            said = self.command(1, f"op Identity --in [[0,1],[{value},2]]:int32")
            self.assertIn(f"element [1, 0] is {value}, outside the range 0 to 255", said)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])

    def test_every_level_of_16_bits_is_copied(self) -> None:
        levels = np.arange(2**16).reshape(256, 256, 1)
        for target in self.TARGETS:
            said = self.command(0, f"run - --in A=a --target {target}", self.COPY,
                                a=picture(levels, 16, GREY))
            self.assertEqual(said, "")
            self.assert_saved(levels, 16)

    def test_each_kind_of_picture_is_copied(self) -> None:
        for (kind, channels), depth in itertools.product([(GREY_ALPHA, 2), (RGB, 3), (RGBA, 4)],
                                                         (8, 16)):
            levels = random.integers(0, 2**depth, (3, 5, channels))
            levels[0, 0, -1] = 0  # A pixel that is clear keeps its colour.
            self.command(0, "op Identity --in a", a=picture(levels, depth, kind))
            self.assert_saved(levels, depth)
        for depth in (1, 2, 4):
            levels = np.arange(2**depth).reshape(1, -1, 1)
            self.command(0, "op Identity --in a", a=picture(levels, depth, GREY))
            self.assert_saved(levels * 255 // (2**depth - 1), 8)
        palette = chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6])) + chunk(b"tRNS", b"\7")
        self.command(0, "op Identity --in a", a=picture(np.array([[[1], [0]]]), 1, PALETTE,
                                                        chunks=palette))
        self.assert_saved([[[4, 5, 6, 255], [1, 2, 3, 7]]], 8)
        self.command(0, "op Identity --in a", a=jpeg())
        self.assert_saved(np.round(as_shown(jpeg()) * 255), 8)

    def test_the_deepest_picture_sets_the_depth(self) -> None:
        files = {"deep": picture(np.array([[[1], [100], [40000]]]), 16, GREY),
                 "flat": picture(np.array([[[0], [1], [0]]]), 8, GREY)}
        for arguments in ("op Max --in deep --in flat", "op Max --in flat --in deep",
                          "run - --in A=flat --in B=deep --steps 3 --feed out=B"):
            self.command(0, arguments, "float process() { return max(A(), B()); }", **files)
            self.assert_saved([[1, 257, 40000]], 16)
        self.command(0, "op Constant --attr value=deep")
        self.assert_saved([[1, 100, 40000]], 16)

        levels = "int process() { return int(round(A() * 65535.0)) + MORE; }"
        self.command(0, "run - --in A=deep -DMORE=25535", levels)
        self.assert_saved([[25536, 25635, 65535]], 16)
        self.assertIn("65536, outside the range 0 to 65535",
                      self.command(1, "run - --in A=deep -DMORE=25536", levels))

    def test_true_is_white(self) -> None:
        self.command(0, "op Greater --in [[0.2,0.7]] --in 0.5")
        self.assert_saved([[0, 255]], 8)

    def test_clamping_is_reported(self) -> None:
        said = self.command(0, "run - --in A=[[-1,-0.001,0.5,1.001,2,inf]]", self.COPY)
        self.assertIn("out.png: 3 of 6 values lie outside 0 to 1", said)
        self.assert_saved([[0, 0, 128, 255, 255, 255]], 8)

    def test_nan_is_refused_unless_unchecked(self) -> None:
        self.assertIn("element [0, 1] is NaN", self.command(1, "run - --in A=[[1,nan]]", self.COPY))
        self.assertFalse(self.output.exists())
        self.command(0, "run - --in A=[[1,nan]] --unchecked", self.COPY)
        self.assert_saved([[255, 0]], 8)

    def test_jpeg_is_not_written(self) -> None:
        for name in ("a.jpg", "a.JPEG"):
            self.assertIn("JPEG is read but not written",
                          self.command(2, f"op Identity --in [[1]] --out {name}"))


if __name__ == "__main__":
    run_tests("Saving" if Saving.ONLY_ES2 else None)
