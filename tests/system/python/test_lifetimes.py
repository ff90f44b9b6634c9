"""The collector, threads and interrupts."""
import gc
import random
import signal
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import needs
import numpy as np
from numpy.testing import assert_array_equal

import fragkit as fk

A = np.float32([[1, 0, 0], [0, 1, 1]])


class Cycle:
    """Only the cyclic collector frees what it holds."""

    def __init__(self, held, on_collection=lambda held: None):
        self.on_collection, self.held, self.itself = on_collection, held, self

    def __del__(self):
        self.on_collection(self.held)


class Lifetimes(unittest.TestCase):
    def setUp(self):
        self.addCleanup(gc.set_threshold, *gc.get_threshold())
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        self.addCleanup(setattr, sys, "unraisablehook", sys.unraisablehook)
        self.unraisable: list = []
        sys.unraisablehook = lambda report: self.unraisable.append(report.exc_type)

    def tearDown(self):
        self.assertLessEqual(set(self.unraisable), {KeyboardInterrupt})

    def test_objects_go_in_any_order(self):
        for seed in range(6):
            device = fk.Device()
            kernel, graph = device.kernel(needs.SCALE), device.graph()
            model, value = device.model(needs.HUES), graph.input("x", (2, 3))
            graph.output(y=graph.kernel(kernel, A=value, k=2), **graph.model(model, colours=value))
            tensors = [kernel(A=A, k=2), graph(x=A)["y"], model(colours=A)["odds"]]
            objects = [(each, each.numpy()) for each in tensors]
            objects += [(each, None) for each in (device, kernel, graph, model, value)]
            del device, kernel, graph, model, value, tensors
            random.Random(seed).shuffle(objects)
            while objects:
                objects.pop()
                self.assertTrue(all(was is None or (each.numpy() == was).all()
                                    for each, was in objects))

    def test_the_collector_frees_and_runs_in_the_middle_of_a_call(self):
        device = fk.Device()
        scale = device.kernel(needs.SCALE)
        inner = []

        class Collecting:
            def __array__(self, dtype=None, copy=None):
                Cycle(scale(A=A, k=1), lambda _: inner.append(scale(A=A, k=7).numpy()))
                gc.collect(0)
                return A

        gc.disable()
        self.addCleanup(gc.enable)
        assert_array_equal(scale(k=2, A=Collecting()), A * 2)
        assert_array_equal(inner, [A * 7])
        gc.collect()
        self.assertEqual(device.stats.texture_bytes, 0)

    def test_a_finaliser_that_comes_too_late_gets_an_error(self):
        Cycle(fk.tensor(A), lambda tensor: tensor.numpy())
        gc.collect()
        self.assertIn(self.unraisable, ([], [fk.ArgumentError]))
        self.unraisable.clear()

    def test_threads_share_devices_and_collect_each_others_objects(self):
        devices = fk.Device(), fk.Device()
        kernels = [device.kernel(needs.SCALE) for device in devices]

        def work(thread):
            for step in range(150):
                y = kernels[(thread + step) % 2](A=A, k=thread * 1000 + step)
                Cycle(y)
                self.assertEqual(y.numpy()[0, 0], thread * 1000 + step)
                self.assertRaisesRegex(ValueError, f"'j{thread}'", kernels[0], {f"j{thread}": 1},
                                       A=y if (thread + step) % 2 == 0 else A, k=1)

        gc.set_threshold(5, 2, 10000)
        sys.setswitchinterval(1e-5)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
        gc.collect()
        self.assertEqual([device.stats.texture_bytes for device in devices], [0, 0])

    def test_an_interrupt_while_the_arguments_are_added(self):
        class Interrupting:
            def __array__(self, dtype=None, copy=None):
                raise KeyboardInterrupt

        scale = fk.kernel(needs.SCALE)
        self.assertRaises(KeyboardInterrupt, scale, stray=1, A=Interrupting())
        assert_array_equal(scale(A=A, k=2), A * 2)

    def test_interrupts_at_any_moment(self):
        scale, a = fk.kernel(needs.SCALE), fk.tensor(A)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        moments = random.Random(1)
        for step in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, moments.uniform(1e-6, 3e-4))
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    scale(A=a, k=-1)
                signal.pthread_sigmask(signal.SIG_BLOCK, [])  # runs a handler that is due
            except KeyboardInterrupt:
                pass
            self.assertEqual(scale(A=a, k=step).numpy()[0, 0], step)
        with ThreadPoolExecutor(1) as pool:
            assert_array_equal(pool.submit(a.numpy).result(timeout=60), A)


needs.main_with_device()
