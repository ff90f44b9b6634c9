"""Models that are damaged, absurd or hostile each get an error that names the cause."""
import os
import random
import unittest
from pathlib import Path
from typing import Any

from common import require_context
from harness import Command, TensorProto, declare, floats, helper, np, numpy_helper, save_model

node = helper.make_node


def function(name: str, *nodes: Any) -> Any:
    return helper.make_function("", name, ["x"], ["y"], nodes, [helper.make_opsetid("", 17)])


def constant(name: str, value: Any) -> Any:
    return numpy_helper.from_array(np.array(value), name)


class Damage(Command):
    def test_a_broken_graph_is_named(self) -> None:
        for nodes, cause in [
            ([node("Relu", ["z"], ["y"])], "uses 'z', but does not define it"),
            ([node("Relu", ["x"], ["x"])], "defines 'x' twice"),
            ([node("Relu", ["z"], ["y"]), node("Relu", ["y"], ["z"])], "form a cycle"),
            ([node("If", ["x"], ["y"])], "If: it needs the attributes 'then_branch'"),
            ([node("Loop", [], ["y"], "again")], "Loop 'again': it needs the attribute 'body'"),
        ]:
            save_model(nodes, [declare("x")])
            self.assert_fails("m.onnx x.npy", cause)

    def test_a_cycle_through_a_branch(self) -> None:
        branch = helper.make_graph([node("Neg", ["y"], ["z"])], "b", [], [declare("z")])
        save_model([node("If", ["x"], ["y"], then_branch=branch, else_branch=branch)],
                   [declare("x")])
        self.assert_fails("m.onnx x.npy", "form a cycle")

    def test_a_broken_initialiser_is_named(self) -> None:
        for fields, cause in [
            (dict(dims=[3], raw_data=bytes(8)), "'w' holds 2 elements, but its shape has 3"),
            (dict(dims=[2**31 - 1] * 3, float_data=[1]), "beyond the limit of 2 GiB"),
            (dict(dims=[-1]), "size of -1"),
            (dict(dims=[1] * 9, float_data=[1]), "rank above 8"),
            (dict(dims=[2**28], float_data=[1]), "'w' holds 1 elements"),
        ]:
            weights = TensorProto(name="w", data_type=TensorProto.FLOAT, **fields)
            save_model([node("Relu", ["w"], ["y"])], [], constants=[weights])
            self.assert_fails("m.onnx", cause)

    def test_a_damaged_file_never_crashes(self) -> None:
        self.assert_fails("absent.onnx", "cannot read absent.onnx")
        self.assert_fails("x.npy", "not an ONNX model")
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


class Limits(Command):
    def test_endless_nesting(self) -> None:
        """If nodes in the branches of If nodes, with each length spelled in four bytes."""
        starts = [b"\x3a"] + [b"\x0a", b"\x22\x02If\x2a", b"\x0a\x0bthen_branch\x32"] * 50000
        size, parts = 0, []
        for start in reversed(starts):
            length = [*(size >> at & 127 | 128 for at in (0, 7, 14)), size >> 21]
            parts.append(start + bytes(length))
            size += len(parts[-1])
        Path("m.onnx").write_bytes(b"".join(reversed(parts)))
        self.assert_fails("m.onnx", "nest beyond the limit of 32")

    def test_a_function_that_calls_itself(self) -> None:
        call = node("Again", ["x"], ["y"])
        save_model([call], [declare("x")], functions=[function("Again", call)])
        self.assert_fails("m.onnx x.npy", "or a function calls itself")

    def test_functions_that_double_at_each_level(self) -> None:
        functions = [function(f"F{n}", node(f"F{n + 1}", ["x"], ["t"]),
                              node(f"F{n + 1}", ["t"], ["y"])) for n in range(29)]
        functions.append(function("F29", node("Neg", ["x"], ["y"])))
        save_model([node("F0", ["x"], ["y"])], [declare("x")], functions=functions)
        self.assert_fails("m.onnx x.npy", "the limit of 250000 nodes")

    def test_huge_sizes(self) -> None:
        save_model([node("Relu", ["x"], ["y"])], [declare("x", [2**40])])
        self.assert_fails("m.onnx", "beyond the limit of 2147483647")
        save_model([node("ConstantOfShape", ["s"], ["y"])], [], "y", [constant("s", [2**20] * 2)])
        self.assert_fails("m.onnx", "larger than the limit")
        save_model([node("Range", ["zero", "n", "one"], ["y"])], [], "y",
                   [constant("zero", 0), constant("n", 10**9), constant("one", 1)])
        self.assert_fails("m.onnx", "Range: .* the limit of 67108864 elements")

    @staticmethod
    def save_loop(*nodes: Any, count: str = "") -> None:
        """The nodes make `more` and `next`, of `go`, `i` and `now`."""
        truth = TensorProto.BOOL
        inputs = [declare("i", [], TensorProto.INT64), declare("go", [], truth), declare("now")]
        outputs = [declare("more", [], truth), declare("next")]
        body = helper.make_graph(nodes, "body", inputs, outputs)
        save_model([node("Loop", [count, "", "x"], ["y"], "spin", body=body)], [declare("x")], "y",
                   [constant("zero", 0), constant("thirty", 30)])

    def test_endless_loops(self) -> None:
        same, negate = node("Identity", ["go"], ["more"]), node("Neg", ["now"], ["next"])
        computed = node("GreaterOrEqual", ["i", "zero"], ["more"])
        self.save_loop(same, negate)
        self.assert_fails("m.onnx x.npy", "Loop 'spin': .* the limit of 20000 steps")
        self.save_loop(computed, negate)
        self.assert_fails("m.onnx x.npy --loop-steps 500", "the limit of 500 steps")
        self.save_loop(computed, node("Concat", ["now", "x"], ["next"], axis=0))
        self.assert_fails("m.onnx x.npy --loop-steps 300", "the limit of 300 steps")
        self.save_loop(same, negate, count="thirty")
        self.run_command("m.onnx x.npy --loop-steps 80 --out y.npy")
        self.assert_file("y.npy", np.float32, [[1, 2, 3], [4, 5, 6]])


class ExternalData(Command):
    def setUp(self) -> None:
        super().setUp()
        os.makedirs("model/sub")
        os.mkdir("model-other")
        for path in "secret", "model-other/secret", "model/sub/weights":
            floats(7, 8, 9).tofile(path)

    @staticmethod
    def save(**entries: str) -> None:
        weight = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[2],
                             data_location=TensorProto.EXTERNAL)
        for key, value in entries.items():
            weight.external_data.add(key=key, value=value)
        save_model([node("Neg", ["w"], ["y"])], [], "y", [weight], "model/m.onnx")

    def test_it_is_read_from_inside_the_folder(self) -> None:
        os.symlink("sub/weights", "model/link")
        os.symlink("model", "alias")
        floats(7, 8, 9).tofile("model/onnx::MatMul_12")
        for location in "sub/weights", "./sub//weights", "link", "onnx::MatMul_12":
            self.save(location=location, offset="4", length="8")
            self.run_command("alias/m.onnx --out y.npy")
            self.assert_file("y.npy", np.float32, [-8, -9])

    def test_it_is_never_read_from_outside(self) -> None:
        os.symlink("../secret", "model/out")
        os.symlink("../model-other", "model/beside")
        for location in "../secret", "sub/../../secret", os.path.abspath("secret"), "..\\x", "", \
                "C:x":
            self.save(location=location)
            self.assert_fails("model/m.onnx", "must be a path inside the model's folder")
        for location in "out", "beside/secret":
            self.save(location=location)
            self.assert_fails("model/m.onnx", "is a link that leads out of the model's folder")

    def test_a_wrong_place_is_named(self) -> None:
        os.mkfifo("model/pipe")
        for entries, cause in [
            (dict(location="absent"), "cannot read model/+absent"),
            (dict(location="sub"), "it is a folder"),
            (dict(location="pipe"), "it is no regular file"),
            (dict(location="sub/weights", offset="8"), "has 12 bytes, but the model needs 16"),
            (dict(location="sub/weights", offset="-1"), "has the offset '-1'"),
            (dict(location="sub/weights", offset=str(2**63 - 1)), "beyond the limit of 2 GiB"),
            (dict(location="sub/weights", length="12"), "'w' holds 3 elements"),
        ]:
            self.save(**entries)
            self.assert_fails("model/m.onnx", cause)
        self.save(location="absent")
        self.assertIn("unsupported: nothing", self.run_command("model/m.onnx --info"))


if __name__ == "__main__":
    require_context()
    unittest.main()
