"""Forks, spawned processes and the interpreter's exit, each in a Python of its own."""
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import needs

PRELUDE = f"""
import atexit, ctypes, gc, multiprocessing, os, sys, threading, warnings
import numpy as np
import fragkit as fk
warnings.simplefilter("ignore", DeprecationWarning)

def double(x):
    return float(fk.kernel("{needs.SCALE}")(A=np.array(x), k=2))

def refused(call):
    try:
        call()
    except fk.DeviceError as error:
        return "spawn" in str(error)

def in_child(work):
    if not os.fork():
        work()
        sys.exit()
    assert os.wait()[1] == 0
"""


class Processes(unittest.TestCase):
    def assert_prints(self, expected, script):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "script.py")
            path.write_text(PRELUDE + textwrap.dedent(script))
            result = subprocess.run([sys.executable, "-Bu", path], capture_output=True, text=True,
                                    timeout=120)
        self.assertEqual((result.returncode, result.stderr, result.stdout), (0, "", expected))

    def test_a_later_process_finds_the_programs_in_the_cache(self):
        script = """
            from pathlib import Path
            os.environ.pop("MESA_SHADER_CACHE_DISABLE", None)
            os.environ["FRAGKIT_CACHE"] = folder = {folder!r}
            device = fk.Device({cache})
            print(device.op("Neg", np.float32([2])).numpy(), device.stats.compiles,
                  device.stats.cache_hits)
            """
        with tempfile.TemporaryDirectory() as folder:
            for cache, counts in [("cache=Path(folder)", "1 0"), ("cache=folder", "0 1"),
                                  ("cache=True", "0 1"), ("", "1 0")]:
                self.assert_prints(f"[-2.] {counts}\n", script.format(folder=folder, cache=cache))

    def test_a_child_ends_with_its_status_after_the_driver_has_filled_its_own_cache(self):
        self.assert_prints("3\n", """
            os.environ.pop("MESA_SHADER_CACHE_DISABLE", None)
            os.environ["MESA_SHADER_CACHE_DIR"] = os.path.dirname(__file__)
            for i in range(30):
                fk.kernel(f"float process() {{ return A() + {i}.5; }}")(A=np.ones(4)).numpy()
            if not os.fork():
                ctypes.CDLL(None).alarm(30)
                sys.exit(3)
            print(os.waitstatus_to_exitcode(os.wait()[1]))""")

    def test_a_child_is_refused_what_the_parent_has_even_while_a_thread_uses_it(self):
        self.assert_prints("True True True True (2,) True\n[1. 2.] 6.0\n", """
            held = [fk.tensor([1.0, 2.0])]
            entered, forked = threading.Event(), threading.Event()
            class Slow:
                def __array__(self, dtype=None, copy=None):
                    entered.set()
                    forked.wait()
                    return np.ones(2)
            copy = fk.kernel("float process() { return A(); }")
            threading.Thread(target=lambda: copy(A=Slow())).start()
            entered.wait()
            def work():
                print(refused(held[0].numpy), refused(copy), refused(fk.Device), refused(fk.graph),
                      held[0].shape, "fragment" in fk.generate("float process() { return 1.0; }"))
                held.clear()
            in_child(work)
            forked.set()
            print(held[0].numpy(), double(3.0))""")

    def test_a_fork_before_the_first_device_works(self):
        self.assert_prints("2.0\n4.0\n", """
            in_child(lambda: print(double(1.0)))
            print(double(2.0))""")

    def test_a_child_is_refused_a_driver_that_another_package_may_have_started(self):
        self.assert_prints("True\n", """
            ctypes.CDLL("libEGL.so.1")
            in_child(lambda: print(refused(fk.Device)))""")

    def test_multiprocessing(self):
        self.assert_prints("2.0 [4.0, 6.0] True\n", """
            if __name__ == "__main__":
                first = double(1.0)
                with multiprocessing.get_context("spawn").Pool(1) as spawned:
                    with multiprocessing.get_context("fork").Pool(1) as forked:
                        print(first, spawned.map(double, [2.0, 3.0]),
                              refused(lambda: forked.apply(double, [1.0])))""")

    def test_the_exit_with_live_objects_and_a_busy_daemon(self):
        self.assert_prints("2.0\n", """
            import fragkit._library
            atexit.register(lambda: print(double(1.0)))
            cycle = [fk.Device().tensor([1.0]), fk.graph().input("x", ())]
            cycle.append(cycle)
            sys.kept = fragkit._library.kept = fk.tensor([1.0])
            busy = threading.Event()
            def work():
                for n in range(10**9):
                    fk.kernel(f"float process() {{ return {n}.0; }}")().numpy()
                    busy.set()
            threading.Thread(target=work, daemon=True).start()
            busy.wait()""")

    def test_importing_and_generating_load_no_driver(self):
        self.assert_prints("False\n", """
            fk.generate("float process() { return A(); }", {"A": [4]})
            repr(fk.kernel)
            print("libEGL" in open("/proc/self/maps").read())""")


needs.main_with_device()
