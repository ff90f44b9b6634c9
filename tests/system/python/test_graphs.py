"""Operators, by themselves and in graphs."""
import unittest

import needs
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import fragkit as fk

A = np.float32([[3, -1, 2], [0, 5, -4]])


class Operators(unittest.TestCase):
    def assert_result(self, tensor, expected):
        self.assertEqual(tensor.numpy().dtype, expected.dtype)
        assert_array_equal(tensor, expected)

    def test_a_list_of_tensors_is_no_input(self):
        a = fk.tensor(A)
        self.assertRaisesRegex(ValueError, "list of tensors", fk.op, "Concat", [a, a], axis=0)

    def test_any_number_but_zero_in_a_mask_is_true(self):
        mask = np.uint8([255, 0, 2])
        graph = fk.graph()
        graph.output(y=graph.op("Cast", graph.input("mask", (3,), bool), to=1))
        for given in mask, fk.tensor(mask), mask != 0:
            self.assert_result(graph(mask=given)["y"], np.float32([1, 0, 1]))

    def test_no_result_is_read_after_a_fault_that_may_be_its_own(self):
        a = fk.tensor(A[0])
        earlier = fk.op("Gather", a, fk.tensor([0]))
        earlier.numpy()
        good, bad = (fk.op("Gather", a, fk.tensor([index])) for index in (1, 7))
        for tensor in good, bad, bad:
            self.assertRaises(fk.FaultError, tensor.numpy)
        self.assert_result(earlier, A[0, :1])
        self.assert_result(a, A[0])

    def test_inputs_of_every_kind(self):
        a = fk.tensor(A)
        self.assert_result(fk.op("Sub", 1.0, a), 1 - A)
        self.assert_result(fk.op("Clip", a, None, 2.0), A.clip(max=2))
        self.assert_result(fk.op("Reshape", a, [3, -1]), A.reshape(3, 2))
        self.assert_result(fk.op("Reshape", A.T, fk.tensor([6])), A.T.ravel())
        self.assert_result(fk.op("Gather", a, np.uint32(1)), A[1])
        self.assert_result(fk.op("Where", fk.op("Less", a, 0.0), -np.inf, a),
                           np.where(A < 0, np.float32(-np.inf), A))

    def test_attributes_of_every_kind(self):
        self.assert_result(fk.op("LeakyRelu", A, alpha=0.5), np.maximum(A, A / 2))
        self.assert_result(fk.op("Transpose", A, perm=(1, 0)), A.T)
        self.assert_result(fk.op("Einsum", A, A, equation="ij,kj->ik"), A @ A.T)
        self.assert_result(fk.op("ReduceMax", A, [1], keepdims=False, opset=18), A.max(1))
        self.assert_result(fk.op("ConstantOfShape", [2], value=np.int8([3])), np.int8([3, 3]))
        ones = np.ones((2, 1, 1), np.float32)
        y = fk.op("RNN", -ones[:1], ones, ones, hidden_size=1, direction="bidirectional",
                  activations=["Relu", "Tanh"])
        assert_allclose(y.numpy().ravel(), [0, np.tanh(-1)], rtol=1e-5)

    def test_results_have_their_own_types(self):
        values, places = fk.op("TopK", fk.tensor(A), [1], outputs=2)
        self.assert_result(values, A.max(1, keepdims=True))
        self.assert_result(places, np.int64([[0], [1]]))
        self.assert_result(fk.op("Greater", A, 0.0), A > 0)
        self.assert_result(fk.op("Cast", A, to=10), A.astype(np.float16))

    def test_refusals(self):
        self.assertRaisesRegex(fk.UnsupportedError, "no such operator", fk.op, "Nope", A)
        self.assertRaisesRegex(fk.UnsupportedError, "'axes'", fk.op, "Relu", A, axes=1)
        self.assertRaisesRegex(fk.DTypeError, "one type", fk.op, "Add", A, 1)
        self.assertRaisesRegex(fk.UnsupportedError, "beyond the range", fk.op, "Add", A, 1e39)
        self.assertRaisesRegex(fk.ArgumentError, "Add", fk.op, "Add", A, A.T)
        with self.assertRaises(fk.FaultError):
            fk.op("Gather", A, fk.tensor([2])).numpy()


class Graphs(unittest.TestCase):
    def test_operators_and_kernels_fuse(self):
        graph = fk.graph()
        x = graph.input("the input", (2, 3))
        y = graph.kernel(fk.kernel(needs.SCALE), A=graph.op("Add", x, graph.constant(A)), k=2)
        self.assertEqual(repr(y), "<fragkit.Value float32 (2, 3)>")
        graph.output(y=y)
        self.assertIn("1 pass;", graph.plan())
        runs = [graph({"the input": A}), graph({"the input": fk.tensor(A)}, k=3),
                graph.run({"the input": 3 * A})]
        for outputs, factor in zip(runs, (4, 6, 8)):
            assert_array_equal(outputs["y"], A * factor)

    def test_outputs_are_fed_back(self):
        graph = fk.graph()
        step = fk.kernel("void process(out int a, out int b) { a = B(); b = A() + B(); }")
        a, b = graph.kernel(step, A=graph.input("a", (), int), B=graph.input("b", (), int),
                            outputs=2)
        graph.output({"a": a, "b": b})
        state = graph(a=0, b=np.uint64(1))
        for _ in range(9):
            state = graph(state)
        self.assertEqual(int(state["a"]), 55)

    def test_an_output_may_be_an_input_or_have_two_names(self):
        graph = fk.graph()
        x = graph.input("x", (2, 3))
        graph.output(one=x, other=x)
        given = fk.tensor(A)
        outputs = graph(x=given)
        given.write(-A)
        assert_array_equal([outputs["one"].numpy(), outputs["other"].numpy()], [A, A])

    def test_wrong_calls_leave_the_graph_usable(self):
        graph = fk.graph()
        x = graph.input("x", (2, 3))
        foreign = fk.graph().input("x", (2, 3))
        self.assertRaisesRegex(ValueError, "name of its own", graph.input, "x", ())
        self.assertRaisesRegex(ValueError, "graph", graph.op, "Neg", foreign)
        self.assertRaisesRegex(ValueError, "graph", graph.output, y=foreign)
        self.assertRaisesRegex(ValueError, "a tensor is given", graph.op, "Neg", fk.tensor(A))
        self.assertRaises(fk.KernelError, graph.kernel, fk.kernel("nonsense"), A=x)
        graph.output(y=graph.op("Neg", x))
        self.assertRaisesRegex(ValueError, "'x' is not given", graph)
        self.assertRaisesRegex(ValueError, "no input named 'z'", graph, x=A, z=A)
        self.assertRaisesRegex(ValueError, "x: .*shape", graph, x=A.T)
        self.assertRaisesRegex(TypeError, "x: .*int32", graph, x=A.astype(int))
        self.assertRaises(ValueError, graph.op, "Neg", x)
        assert_array_equal(graph(x=A)["y"], -A)


needs.main_with_device()
