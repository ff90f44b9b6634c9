"""Usage: results.py BIN_FOLDER [TEST]...

The samples that have a folder and a page of their own, against NumPy."""

import itertools
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    from numpy.testing import assert_allclose, assert_array_equal
except ImportError:
    print("skipped: needs python3-numpy")
    sys.exit(77)

BIN = Path(sys.argv[1]).resolve()
SAMPLES = Path(__file__).resolve().parents[3] / "samples"


def output_of(program: str, *arguments: object, **inputs: np.ndarray) -> np.ndarray:
    """Runs a program whose last argument is to be the file that it saves."""
    with tempfile.TemporaryDirectory() as folder:
        for name, array in inputs.items():
            np.save(f"{folder}/{name}.npy", array)
        subprocess.run([BIN / program, *map(str, arguments), "out.npy"], cwd=folder, check=True)
        return np.load(f"{folder}/out.npy")


def run(kernel: str, options: str = "", **inputs: np.ndarray) -> np.ndarray:
    files = [f"--in={name}={name}.npy" for name in inputs]
    return output_of("fragkit", "run", SAMPLES / kernel, *options.split(), *files, "--out",
                     **inputs)


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).random(shape, np.float32)


def carried(field: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    """What lay one step upstream, on a periodic grid."""
    height, width = field.shape[:2]
    y, x = np.indices((height, width)) - np.moveaxis(velocity, 2, 0)
    result = np.zeros_like(field)
    top, left = np.floor(y), np.floor(x)
    for row, column in itertools.product((top, top + 1), (left, left + 1)):
        weight = (1 - abs(y - row)) * (1 - abs(x - column))
        result += weight[..., None] * field[row.astype(int) % height, column.astype(int) % width]
    return result


class Samples(unittest.TestCase):
    def test_fluid(self) -> None:
        steps = 8
        dye = output_of("sample-fluid", 0).astype(float)
        start = dye
        force = run("fluid/scene/jets.glsl", "--shape {},{},2".format(*dye.shape))
        velocity, pressure = np.zeros(force.shape), np.zeros(force.shape[:2])
        for _ in range(steps):
            velocity = carried(velocity, velocity) + force
            outflow = sum((np.roll(velocity, -1, axis) - velocity)[..., axis] for axis in (0, 1))
            for _ in range(20):
                around = sum(np.roll(pressure, by, axis) for by in (-1, 1) for axis in (0, 1))
                pressure = (around - outflow) / 4
            velocity -= np.dstack([pressure - np.roll(pressure, 1, axis) for axis in (0, 1)])
            dye = carried(dye, velocity)
        self.assertGreater(abs(dye - start).max(), 0.5)
        assert_allclose(output_of("sample-fluid", steps), dye, rtol=0, atol=1e-4)

    def test_grains_are_strewn_evenly_and_hop_as_far_as_the_plate_swings(self) -> None:
        count = 20000
        grains = run("particles/hop.glsl", Grains=np.zeros((count, 2)))
        cells = np.histogram2d(*grains.T, bins=4, range=[(0, 1)] * 2)[0]
        assert_allclose(cells, count / 16, atol=4 * np.sqrt(count / 16))

        y, x = np.pi * grains.T.astype(float)
        reach = 0.006 + 0.04 * abs(np.cos(3 * y) * np.cos(7 * x) + np.cos(7 * y) * np.cos(3 * x))
        moved = run("particles/hop.glsl", "--set STEP=1 --set mode=3,7", Grains=grains)
        hops = ((moved - grains + 0.5) % 1 - 0.5) / reach[:, None]
        # Each coordinate is uniform, and independent of the other and of the last step's.
        even = np.linspace(-0.5, 0.5, count)
        self.assertLess(abs(hops).max(), 0.501)
        self.assertLess(abs(np.sort(hops.T) - even).max(), 2 / np.sqrt(count))
        assert_allclose(np.corrcoef(hops.T, grains.T), np.eye(4), atol=4 / np.sqrt(count))

    def test_grains_are_counted_in_their_cells(self) -> None:
        grains = noise(5000, 2) ** 3
        expected = np.zeros((200, 200))
        np.add.at(expected, tuple((grains * np.float32(200)).astype(int).T), 1)
        assert_array_equal(run("particles/deposit.glsl", Grains=grains), expected)

    def test_equalising(self) -> None:
        levels = (256 * noise(37, 53, 3) ** 2).astype(int)
        counts = run("equalise/histogram.glsl", A=levels / 255)
        assert_array_equal(counts, np.bincount(levels.ravel(), minlength=256))
        totals = run("equalise/cumulate.glsl", Counts=counts)
        ranks = np.searchsorted(np.sort(levels, axis=None), levels, side="right")
        assert_allclose(run("equalise/remap.glsl", A=levels / 255, Totals=totals),
                        ranks / levels.size, rtol=1e-6)

    def test_fft(self) -> None:
        for steps in (1, 6):
            side = 2 ** steps
            signal = noise(side, side, 2) - 0.5
            spectrum = run("fft/fft.glsl", f"--feed out=A --steps {steps}", A=signal)
            assert_allclose(spectrum @ [1, 1j], np.fft.fft2(signal @ [1, 1j]), rtol=0,
                            atol=1e-5 * side)

    def test_sort(self) -> None:
        for count, steps in ((256, 36), (1001, 55)):
            values = np.round(500 * noise(count)) - 250
            result = run("sort/sort.glsl", f"--feed out=A --steps {steps}", A=values)
            assert_array_equal(result, np.sort(values))


if __name__ == "__main__":
    if subprocess.run([BIN / "fragkit", "info"], capture_output=True).returncode:
        print("skipped: needs a GL driver")
        sys.exit(77)
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
