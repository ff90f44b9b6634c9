"""Usage: run_overhead.py SMALL_RUNS_LIBRARY

Times one small run from C and from Python, in alternating batches, each on a device of its own.
The build's target bench-python runs this.
"""
import ctypes
import sys
import time
from typing import Any, Callable

import numpy as np

import fragkit as fk

SOURCE = "uniform float k; float process() { return k * A() + B(); }"
SIDE, RUNS, BATCHES = 8, 100, 200
ELEMENTS = np.arange(SIDE * SIDE, dtype=np.float32).reshape(SIDE, SIDE)


class FromC:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.call("small_runs_open", SOURCE.encode(), ELEMENTS.ctypes, SIDE)

    def call(self, name: str, *arguments: object) -> None:
        function = self.library[name]
        function.restype = ctypes.c_bool
        if not function(*arguments):
            sys.exit(1)

    def run(self, makes_tensors: bool) -> None:
        self.call("small_runs", RUNS, makes_tensors)

    def read(self) -> Any:
        result = np.empty_like(ELEMENTS)
        self.call("small_runs_read", result.ctypes, ctypes.c_size_t(result.nbytes))
        return result


class FromPython:
    def __init__(self) -> None:
        self.kernel = fk.kernel(SOURCE)
        self.input, self.output = fk.tensor(ELEMENTS), fk.tensor(ELEMENTS)

    def run(self, makes_tensors: bool) -> None:
        into = None if makes_tensors else self.output
        for k in range(1, RUNS + 1):
            self.output = self.kernel(A=self.input, B=self.input, k=k, into=into)

    def read(self) -> Any:
        return self.output.numpy()


def microseconds(run: Callable[[bool], None], read: Callable[[], Any],
                 makes_tensors: bool) -> float:
    start = time.perf_counter()
    run(makes_tensors)
    elapsed = time.perf_counter() - start
    if not np.array_equal(read(), ELEMENTS * (RUNS + 1)):
        sys.exit("a small run gives a wrong result")
    return elapsed / RUNS * 1e6


def main() -> None:
    c, python = FromC(sys.argv[1]), FromPython()
    print(fk.default_device.info.renderer)
    for title, makes_tensors in ("into a new tensor", True), ("into a given tensor", False):
        pairs = [(microseconds(c.run, c.read, makes_tensors),
                  microseconds(python.run, python.read, makes_tensors)) for _ in range(BATCHES)]
        in_c, in_python = np.median(pairs, axis=0)
        print(f"{title}: {in_c:.1f} us from C, {in_python:.1f} us from Python, "
              f"{in_python - in_c:.1f} us more")


if __name__ == "__main__":
    main()
