"""onnx-run as a user meets it: files in and out, refusals, broken files, and its judging."""
import os
import random
import tempfile
import unittest
from pathlib import Path
from typing import Any

from common import onnx_run, require_onnx_run, skip

try:
    import numpy as np
    import onnx
    from onnx import TensorProto, helper, numpy_helper
    from onnx.helper import make_node as node
    from PIL import Image
except ImportError:
    skip("Python lacks the modules onnx, numpy and PIL (Debian: python3-onnx python3-pil)")


def declare(name: str, shape: Any = None, data_type: int = TensorProto.FLOAT) -> Any:
    return helper.make_tensor_value_info(name, data_type, shape)


def save_model(nodes: list[Any], inputs: list[Any], outputs: str = "y", constants: Any = (),
               path: str = "m.onnx", opset: int = 17) -> None:
    results = [helper.make_empty_tensor_value_info(name) for name in outputs.split()]
    graph = helper.make_graph(nodes, "test", inputs, results, constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)]), path)


def save_proto(path: str, array: Any) -> None:
    onnx.save_tensor(numpy_helper.from_array(array), path)


def floats(*values: Any) -> Any:
    return np.array(values, np.float32)


class Command(unittest.TestCase):
    """Each test has a folder of its own, with x.npy."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        np.save("x.npy", floats([1, 2, 3], [4, 5, 6]))

    def run_command(self, line: str, status: int = 0) -> str:
        run = onnx_run(*line.split())
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout + run.stderr

    def assert_fails(self, line: str, cause: str, status: int = 1) -> None:
        self.assertRegex(self.run_command(line, status), f"^onnx-run: error: .*{cause}")

    def assert_file(self, path: str, dtype: Any, values: Any) -> None:
        is_proto = path.endswith(".pb")
        array = numpy_helper.to_array(onnx.load_tensor(path)) if is_proto else np.load(path)
        self.assertEqual((array.dtype, array.tolist()), (dtype, values))


class Running(Command):
    def test_a_fault_names_its_node_unless_the_run_is_unchecked(self) -> None:
        save_model([node("Gather", ["x", "i"], ["y"], name="pick")],
                   [declare("x"), declare("i", data_type=TensorProto.INT64)])
        np.save("i.npy", np.int64([1, 7]))
        self.assert_fails("m.onnx x.npy i.npy --out y.npy", "Gather 'pick': index 7")
        self.assertFalse(Path("y.npy").exists())
        self.run_command("m.onnx x.npy i.npy --unchecked")

    def test_pictures_keep_their_depth_and_masks_are_white(self) -> None:
        save_model([node("Identity", ["x"], ["y"]), node("Greater", ["x", "half"], ["z"])],
                   [declare("x")], "y z", [numpy_helper.from_array(floats(0.5), "half")])
        Image.fromarray(np.uint16([[1, 100, 40000]])).save("x.png")
        self.run_command("m.onnx x.png --out y.png --out z.png")
        self.assertEqual(np.array(Image.open("y.png")).tolist(), [[1, 100, 40000]])
        self.assertEqual(np.array(Image.open("z.png")).tolist(), [[0, 0, 65535]])

    def test_files_go_by_name_or_by_order(self) -> None:
        save_model([node("Sub", ["a", "b:0"], ["y"]), node("Less", ["a", "b:0"], ["z"]),
                    node("Shape", ["y"], ["s"])],
                   [declare("a", ["rows", 3]), declare("b:0")], "y z s")
        save_proto("b.pb", floats(2))
        self.run_command("m.onnx --in b:0=b.pb --in a=x.npy --out s=s.pb --out z=z.pb")
        self.assert_file("s.pb", np.int64, [2, 3])
        self.assert_file("z.pb", np.bool_, [[True, False, False], [False] * 3])
        self.run_command("m.onnx x.npy --in b.pb --out y.pb --out z.npy")
        self.assert_file("y.pb", np.float32, [[-1, 0, 1], [2, 3, 4]])
        self.assert_file("z.npy", np.int32, [[1, 0, 0], [0, 0, 0]])
        self.assertIn("y: float32 [2, 3]\n[[-1,  0,  1],", self.run_command("m.onnx x.npy b.pb"))

        self.assert_fails("m.onnx x.npy", "input 'b:0' is not given")
        self.assert_fails("m.onnx x.npy b.pb b.pb", "no input left for b.pb")
        self.assert_fails("m.onnx x.npy --in a=x.npy", "input 'a' is given twice")
        self.assert_fails("m.onnx --in y=x.npy", "no input named 'y'")
        self.assert_fails("m.onnx b.pb b.pb", "input 'a' must have rank 2, but has 1")
        self.assert_fails("m.onnx x.npy z.pb", "z.pb holds bool, but the model wants float32")
        self.assert_fails("m.onnx z.npy b.pb", "z.npy holds int32, but the model wants float32")
        self.assert_fails("m.onnx x.npy b.pb --out a=a.npy", "no output named 'a'")
        self.assert_fails("m.onnx x.npy b.pb --out new.pb --out no/z.pb", "cannot write no/z.pb")
        self.assertFalse(Path("new.pb").exists())

    def test_an_initialiser_is_the_default_of_an_input(self) -> None:
        weights = helper.make_tensor("w", TensorProto.FLOAT, [], [10])
        save_model([node("Mul", ["x", "w"], ["y"])], [declare("w"), declare("x")], "y w x",
                   [weights])
        self.run_command("m.onnx x.npy --out y.npy --out w.npy --out same.npy")
        self.assert_file("y.npy", np.float32, [[10, 20, 30], [40, 50, 60]])
        self.assert_file("w.npy", np.float32, 10)
        self.assert_file("same.npy", np.float32, [[1, 2, 3], [4, 5, 6]])
        self.run_command("m.onnx x.npy --in w=x.npy --out y.npy")
        self.assert_file("y.npy", np.float32, [[1, 4, 9], [16, 25, 36]])

    def test_only_what_decides_a_shape_is_constant(self) -> None:
        save_model([node("Neg", ["n"], ["starts"]), node("Neg", ["x"], ["minus"], "negate"),
                    node("Shape", ["minus"], ["shape"]), node("Reshape", ["minus", "shape"], ["r"]),
                    node("Slice", ["r", "starts", "ends"], ["y"])],
                   [declare("x"), declare("n", [1], TensorProto.INT64),
                    declare("ends", [1], TensorProto.INT64)])
        np.save("n.npy", [1])
        np.save("ends.npy", [2**63 - 1])
        self.assertIn("Neg 'negate'", self.run_command("m.onnx x.npy n.npy ends.npy --plan"))
        self.run_command("m.onnx x.npy n.npy ends.npy --out y.npy")
        self.assert_file("y.npy", np.float32, [[-4, -5, -6]])

        save_model([node("Neg", ["x"], ["y"])], [declare("x", [1], TensorProto.INT64)])
        self.assert_fails("m.onnx ends.npy", "9223372036854775807, which does not fit in int32")

    def test_options_reach_the_graph(self) -> None:
        save_model([node("Neg", ["x"], ["n"]), node("Relu", ["n"], ["y"])], [declare("x")])
        self.assertIn("1. Neg + Relu", self.run_command("m.onnx x.npy --plan"))
        self.assertRegex(self.run_command("m.onnx x.npy --time"), r"1 pass, [\d.]+ ms")
        plan = self.run_command(
            "m.onnx x.npy --shaders --no-fusion --target es100 --layout packed --storage f16")
        self.assertIn("2. Relu -> float32 [2, 3] packed f16", plan)
        self.assertIn("gl_FragColor", plan)

    def test_wrong_usage(self) -> None:
        self.assertIn("--no-fusion", self.run_command("--help"))
        for line, cause in [("", "no model"), ("--test", "no folder"), ("m --what", "--what"),
                            ("m --in", "--in needs a value"), ("m --target es7", "'es7'"),
                            ("m --out y.txt", "y.txt"), ("m --out y.pb --out ./y.pb", "two"),
                            ("m --filter a", "needs --test"), ("--test d --in x", "no --in")]:
            self.assert_fails(line, cause, status=2)


class Refusing(Command):
    def test_what_is_unsupported_is_named(self) -> None:
        empty = helper.make_graph([], "branch", [], [])
        sequence = helper.make_tensor_sequence_value_info("x", TensorProto.FLOAT, None)
        for one, x, cause in [
            (node("Frobnicate", ["x"], ["y"]), declare("x"), "operator 'Frobnicate'"),
            (node("Relu", ["x"], ["y"], domain="my.own"), declare("x"), "domain 'my.own'"),
            (node("If", ["x"], ["y"], then_branch=empty), declare("x"), "subgraphs"),
            (node("Relu", ["x"], ["y"]), declare("x", None, TensorProto.DOUBLE), "type DOUBLE"),
            (node("Identity", ["x"], ["y"]), sequence, "sequence"),
            (node("Relu", ["x"], ["y"], names=["a"]), declare("x"), "attribute 'names'"),
            (node("Relu", ["x"], ["y"]), declare("x", [2, 4]), "size 4 along axis 1, but has 3"),
            (node("Relu", ["z"], ["y"]), declare("x"), "uses 'z', but does not define it"),
            (node("Relu", ["y"], ["y"]), declare("x"), "uses 'y' before"),
            (node("Relu", ["x"], ["x"]), declare("x"), "defines 'x' twice"),
        ]:
            save_model([one], [x])
            self.assert_fails("m.onnx x.npy", cause)

    def test_a_broken_initialiser_is_named(self) -> None:
        for fields, cause in [
            (dict(dims=[3], raw_data=bytes(8)), "'w' holds 2 elements, but its shape has 3"),
            (dict(dims=[2**31 - 1] * 3, float_data=[1]), "'w' holds 1 elements"),
            (dict(dims=[-1]), "size of -1"),
            (dict(dims=[1] * 9, float_data=[1]), "rank 9"),
            (dict(data_location=TensorProto.EXTERNAL), "external data"),
        ]:
            weights = TensorProto(name="w", data_type=TensorProto.FLOAT, **fields)
            save_model([node("Relu", ["w"], ["y"])], [], constants=[weights])
            self.assert_fails("m.onnx", cause)

    def test_a_damaged_file_never_crashes(self) -> None:
        self.assert_fails("absent.onnx", "cannot read absent.onnx")
        self.assert_fails("x.npy", "x.npy is not an ONNX model")
        save_model([node("Elu", ["w"], ["e"], alpha=0.5), node("Shape", ["e"], ["y"])], [],
                   constants=[numpy_helper.from_array(floats(1, 2), "w")])
        whole = Path("m.onnx").read_bytes()
        Path("m.onnx").write_bytes(whole[: len(whole) // 2])
        self.assert_fails("m.onnx", "truncated or corrupt")

        chance = random.Random(1)
        for index in range(1000):
            damaged = bytearray(whole)
            damaged[chance.randrange(len(whole))] = chance.randrange(256)
            Path(f"all/{index}/test_data_set_0").mkdir(parents=True)
            Path(f"all/{index}/model.onnx").write_bytes(damaged)
        self.assertIn("0 passed, 0 failed, 1000 skipped", self.run_command("--test all"))

    def test_endless_nesting_is_refused(self) -> None:
        """Graphs in attributes of nodes of graphs, each length spelled in four bytes."""
        keys = [0x3A] + [0x0A, 0x2A, 0x32] * 50000
        with open("m.onnx", "wb") as file:
            for depth, key in enumerate(keys, 1):
                size = 5 * (len(keys) - depth)
                file.write(bytes([key, *(size >> at & 127 | 128 for at in (0, 7, 14)), size >> 21]))
        self.assert_fails("m.onnx", "not an ONNX model")


class Judging(Command):
    @staticmethod
    def save_test(name: str, given: Any, *expected: Any, operator: str = "Identity") -> None:
        """A data set for each expected tensor."""
        for index, array in enumerate(expected):
            folder = Path(f"all/{name}/test_data_set_{index}")
            folder.mkdir(parents=True)
            save_proto(f"{folder}/input_0.pb", given)
            save_proto(f"{folder}/output_0.pb", array)
        x = declare("x", None, numpy_helper.from_array(given).data_type)
        save_model([node(operator, ["x"], ["y"])], [x], path=f"all/{name}/model.onnx")

    def test_each_kind_of_mistake_is_wrong(self) -> None:
        one = floats(1)
        self.save_test("right-near", floats(1, 0), floats(1.0009, 9e-8))
        self.save_test("right-special", floats(np.nan, -np.inf), floats(np.nan, -np.inf))
        self.save_test("right-loose", one, floats(1.05))
        Path("all/right-loose/data.json").write_text('{"atol": 0, "rtol": 0.1}')
        self.save_test("refused", one, one, operator="Frobnicate")
        self.save_test("wrong-relative", one, floats(1.0011))
        self.save_test("wrong-absolute", floats(0), floats(2e-7))
        self.save_test("wrong-nan", floats(np.nan), one)
        self.save_test("wrong-number", one, floats(np.nan))
        self.save_test("wrong-infinity", one, floats(np.inf))
        self.save_test("wrong-integer", np.int32([100000]), np.int32([100001]))
        self.save_test("wrong-high-bits", np.int64([1]), np.int64([2**32 + 1]))
        self.save_test("wrong-type", np.int32([1]), np.int64([1]))
        self.save_test("wrong-shape", one, floats([1]))
        self.save_test("wrong-later", one, one, floats(2))

        report = self.run_command("--test all", status=1)
        verdicts = {"right": "pass", "refused": "refused: operator", "wrong": "WRONG: "}
        for name in os.listdir("all"):
            self.assertIn(f"all/{name}: {verdicts[name.partition('-')[0]]}", report)
        self.assertTrue(report.endswith("\n3 passed, 10 failed, 1 skipped\n"))
        self.assertIn("3 passed, 0 failed", self.run_command("--test all --filter right"))
        self.assertIn("1 skipped", self.run_command("--test all/refused"))
        self.assert_fails("--test all --filter none", "no test has 'none'")
        self.assert_fails("--test .", "there is no model.onnx")


if __name__ == "__main__":
    require_onnx_run()
    unittest.main()
