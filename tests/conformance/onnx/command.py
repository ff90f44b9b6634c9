"""`fragkit model` as a user meets it: files in and out, refusals, and its judging."""
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

import onnx.parser
from common import FRAGKIT, require_context
from harness import (Command, TensorProto, declare, floats, helper, np, numpy_helper, save_model,
                     save_proto)
from PIL import Image

node = helper.make_node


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
        self.assert_fails("m.onnx x.npy z.pb", "'b:0' must be float32, but is given bool")
        self.assert_fails("m.onnx z.npy b.pb", "'a' must be float32, but is given int32")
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
        self.assert_fails("m.onnx ends.npy", "9223372036854775807 does not fit in the 32 bits")

    def test_every_type_keeps_its_values_in_a_proto(self) -> None:
        for dtype in "float16", "float64", "int8", "uint8", "int16", "uint16":
            limits = np.finfo(np.float16) if "float" in dtype else np.iinfo(dtype)
            x = np.array([limits.min, 1, limits.max], dtype)
            raw = numpy_helper.from_array(x, "raw")
            listed = helper.make_tensor("listed", raw.data_type, x.shape, x)
            save_model([node("Concat", ["x", "raw", "listed"], ["y"], axis=0)],
                       [declare("x", [3], raw.data_type)], constants=[raw, listed])
            save_proto("x.pb", x)
            self.run_command("m.onnx x.pb --out y.pb")
            self.assert_file("y.pb", dtype, x.tolist() * 3)

    def test_a_literal_is_read_as_its_input_needs_and_a_model_may_be_piped(self) -> None:
        save_model([node("Neg", ["x"], ["y"])], [declare("x", [], TensorProto.INT64)])
        run = subprocess.run([FRAGKIT, "model", "-", "--in", "x=16777217"], check=True,
                             input=Path("m.onnx").read_bytes(), capture_output=True)
        self.assertIn(b"-16777217", run.stdout)

    def test_nodes_may_come_in_any_order(self) -> None:
        save_model([node("Sub", ["n", "x"], ["y"]), node("Neg", ["x"], ["n"])], [declare("x")])
        self.run_command("m.onnx x.npy --out y.npy")
        self.assert_file("y.npy", np.float32, [[-2, -4, -6], [-8, -10, -12]])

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
                            ("m --out y.txt", "y.txt"), ("m --out y.pb --out ./y.pb", "same file"),
                            ("m --filter a", "need --test"), ("--test d --in x", "no --in")]:
            self.assert_fails(line, cause, status=2)


class Edges(Command):
    """What exporters write, where a last digit or an empty tensor decides."""

    def assert_gives(self, graph: str, x: Any, expected: Any) -> None:
        header = '<ir_version: 8, opset_import: ["": 17]> g '
        onnx.save(onnx.parser.parse_model(header + graph), "m.onnx")
        np.save("x.npy", x)
        for target in "es100", "es300":
            self.run_command(f"m.onnx x.npy --out y.npy --target {target}")
            np.testing.assert_array_equal(np.load("y.npy"), expected)

    def test_the_power_of_a_half_is_a_root(self) -> None:
        sides = np.arange(300, dtype=np.float32)
        self.assert_gives("""(float[N] x) => (int64[N] y) {
            half = Constant<value = float {0.5}>()  root = Pow(x, half)  y = Cast<to = 7>(root)
            }""", sides ** 2, sides)

    def test_a_softmax_of_one_element_keeps_nan(self) -> None:
        x = floats([np.nan], [-np.inf], [np.inf], [2])
        for name, last in ("Softmax", 1), ("LogSoftmax", 0):
            self.assert_gives(f"(float[4, 1] x) => (float[4, 1] y) {{ y = {name}(x) }}", x,
                              [[np.nan]] * 3 + [[last]])

    def test_sizes_are_scaled_in_doubles(self) -> None:
        scaled = [25 * 0.6, 90 * 0.7]
        self.assert_gives("""(float[H, W] x) => (int64[2] y) {
            scales = Constant<value = double[2] {0.6, 0.7}>()  shape = Shape(x)
            sizes = Cast<to = 11>(shape)  scaled = Mul(sizes, scales)
            up = Ceil(scaled)  down = Floor(scaled)  both = Add(up, down)  y = Cast<to = 7>(both)
            }""", np.zeros((25, 90), np.float32), np.ceil(scaled) + np.floor(scaled))

    def test_the_logarithm_of_a_size_is_rounded_rightly(self) -> None:
        self.assert_gives("""(float[N] x) => (int64 y) {
            two = Constant<value = float {2}>()  unit = Log(two)
            count = Size(x)  real = Cast<to = 1>(count)  log = Log(real)
            bits = Div(log, unit)  up = Ceil(bits)  y = Cast<to = 7>(up)
            }""", np.zeros(8192, np.float32), 13)

    def test_nothing_may_be_divided_by_its_own_size(self) -> None:
        self.assert_gives("(int64[N] x) => (int64[N] y) { count = Size(x)  y = Div(x, count) }",
                          np.zeros(0, np.int64), [])

    def test_a_loop_may_begin_with_the_largest_int64(self) -> None:
        self.assert_gives("""(int64[N] x) => (int64 y) {
            most = Constant<value = int64 {9223372036854775807}>()  count = Size(x)
            always = Cast<to = 9>(count)
            y = Loop(count, always, most) <body = step (int64 i, bool on, int64 least)
                                                        => (bool still, int64 less) {
                still = Identity(on)  item = Gather(x, i)  less = Min(least, item)
            }>}""", np.int64([5, -3, 4]), -3)


class Refusing(Command):
    def test_all_that_is_unsupported_is_listed_at_once(self) -> None:
        branch = helper.make_graph([node("Unique", ["x"], ["u"])], "b", [], [declare("u")])
        text = helper.make_tensor("text", TensorProto.STRING, [1], [b"a"])
        unused = helper.make_tensor("unused", TensorProto.UINT64, [1], [1])
        save_model([node("Frobnicate", ["x", "text"], ["a"]), node("Frobnicate", ["a"], ["b"]),
                    node("Relu", ["b"], ["c"], domain="my.own"), node("Gelu", ["c"], ["d"]),
                    node("Cast", ["d"], ["e"], "narrow", to=TensorProto.BFLOAT16),
                    node("If", ["e"], ["y"], then_branch=branch, else_branch=branch)],
                   [declare("x", ["batch", 3, None], TensorProto.UINT32), declare("w\x1b", []),
                    helper.make_tensor_sequence_value_info("s", TensorProto.FLOAT, None)],
                   constants=[text, unused])
        causes = ["type uint32, in 'x'", "type sequence, in 's'", "type string, in 'text'",
                  "operator Frobnicate", "operator my.own.Relu", "operator Gelu before opset 20",
                  "type bfloat16, in 'narrow'", "operator Unique"]
        self.assert_fails("m.onnx", "not supported: " + "; ".join(causes) + "$")
        # With no driver to be found, any use of GL would fail.
        environment = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}
        info = subprocess.check_output([FRAGKIT, "model", "m.onnx", "--info"], text=True,
                                       env=environment)
        self.assertEqual(info.splitlines(), [
            "inputs:", "  x: uint32 [batch, 3, ?]", "  w?: float32 []", "  s: sequence, any shape",
            "outputs:", "  y: any type, any shape", "unsupported:",
            *(f"  {cause}" for cause in causes)])

    def test_a_later_opset_is_refused_by_number(self) -> None:
        save_model([node("Relu", ["x"], ["y"])], [declare("x")], opset=26)
        self.assertIn("unsupported: nothing", self.run_command("m.onnx --info"))
        self.run_command("m.onnx x.npy")
        save_model([node("Relu", ["x"], ["y"])], [declare("x")], opset=27)
        self.assert_fails("m.onnx x.npy", "opset 27, as the latest is 26")

    def test_what_does_not_fit_the_model_is_named(self) -> None:
        save_model([node("Relu", ["x"], ["y"], names=["a"])], [declare("x")])
        self.assert_fails("m.onnx x.npy", "attribute 'names'")
        save_model([node("Neg", ["x"], ["y"])], [declare("x", [2, 4])])
        self.assert_fails("m.onnx x.npy", "size 4 along axis 1, but has 3")
        save_model([node("Abs", ["x"], ["y"])], [declare("x", None, TensorProto.UINT8)])
        self.assert_fails("m.onnx --in [255,256]", "x: the int32 value 256 does not fit in uint8")
        save_model([node("Abs", ["x"], ["y"])], [declare("x", None, TensorProto.DOUBLE)])
        save_proto("x.pb", np.float64([1e300]))
        self.assert_fails("m.onnx x.pb", r"1e\+300 is beyond the range of float32")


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
        verdicts = {"right": "pass", "refused": "refused: the model", "wrong": "WRONG: "}
        for name in os.listdir("all"):
            self.assertIn(f"all/{name}: {verdicts[name.partition('-')[0]]}", report)
        self.assertIn("\n3 passed, 10 failed, 1 skipped\n", report)
        self.assertIn("3 passed, 0 failed", self.run_command("--test all --filter right"))
        self.assertIn("1 skipped", self.run_command("--test all/refused"))
        self.assert_fails("--test all --filter none", "no test has 'none'")
        self.assert_fails("--test .", "there is no model.onnx")

    def test_a_tolerance_is_a_part_of_the_largest_magnitude(self) -> None:
        self.save_test("near", floats(-200, 1), floats(-200, 2))
        self.assertIn("near: pass; the largest error is 0.005\n",
                      self.run_command("--test all --tolerance 0.0051"))
        self.assertIn("the largest error is 0.005\n",
                      self.run_command("--test all --tolerance 0.0049", status=1))

    def test_an_output_is_fed_back_in_the_order_of_the_numbers(self) -> None:
        self.save_test("swing", floats(1), *(floats((-1) ** n) for n in range(1, 13)),
                       operator="Neg")
        self.run_command("--test all --feed y=x")
        self.run_command("--test all", status=1)


if __name__ == "__main__":
    require_context()
    unittest.main()
