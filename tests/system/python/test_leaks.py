"""Memory and GL objects are flat. Mesa keeps its objects on the heap, which so shows them all."""
import ctypes
import gc
import sys
import unittest

import needs
import numpy as np

import fragkit as fk

A = np.float32([[1, 0, 0], [0, 1, 1]])
# The driver's own lists grow and shrink a little. The least leak is 32 bytes a run.
SLACK_BYTES = 256 * 1024


def heap_bytes():
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = type("Info", (ctypes.Structure,),
                             {"_fields_": [("counts", ctypes.c_size_t * 10)]})
    counts = mallinfo2().counts
    mapped, in_use = counts[4], counts[7]
    return mapped + in_use


class Leaks(unittest.TestCase):
    def assert_flat(self, step, count):
        def repeat(times):
            for number in range(times):
                step(number)
            fk.default_device.finish()
            gc.collect()
            sys._clear_type_cache()
            stats = fk.default_device.stats
            return (heap_bytes(), sys.getallocatedblocks(),
                    (stats.compiles, stats.textures_created, stats.texture_bytes))

        heap, blocks, objects = repeat(count // 20)
        later_heap, later_blocks, later_objects = repeat(count)
        print(f"{count} steps: {later_heap - heap} bytes, {later_blocks - blocks} Python objects")
        self.assertEqual(later_objects, objects)
        self.assertLess(later_heap - heap, SLACK_BYTES)
        self.assertLess(later_blocks - blocks, 200)

    def test_a_hundred_thousand_runs(self):
        scale, a = fk.kernel(needs.SCALE), fk.tensor(A)
        self.assert_flat(lambda number: scale(A=a, k=number), 100_000)

    def test_all_else(self):
        scale, model, graph = fk.kernel(needs.SCALE), fk.model(needs.HUES), fk.graph()
        graph.output(y=graph.kernel(scale, A=graph.input("x", (2, 3)), k=2))

        def step(number):
            model(colours=graph(x=A, k=0.5)["y"])["odds"].numpy()
            fk.op("Neg", fk.kernel(needs.SCALE)(A=A, k=number)).numpy()
            self.assertRaises(ValueError, scale, {f"slip{number}": 1}, A=A)
            self.assertRaises(ValueError, graph, x=A.T)

        self.assert_flat(step, 1000)


needs.main_with_device()
