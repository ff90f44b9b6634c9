#!/usr/bin/env python3
"""Writes ONNX test models with odd and larger shapes. NumPy computes the expected outputs.

Usage: python3 make_models.py [DIR]    (default: models)
"""
import pathlib
import sys
import zlib

import numpy as np
from onnx import TensorProto, helper, numpy_helper

ROOT = pathlib.Path(sys.argv[1] if len(sys.argv) > 1 else "models")


def tag(value):
    if isinstance(value, (list, tuple)):
        return "x".join(map(str, value)) or "scalar"
    return str(value)


class Model:
    """A chain of nodes. A value is a (name, array) pair, so the result is known as we go."""

    def __init__(self, *name, opset=12):
        self.name = "_".join(map(tag, name))
        self.opset = opset
        self.random = np.random.default_rng(zlib.crc32(self.name.encode()))
        self.nodes, self.inputs, self.constants = [], [], []

    def input(self, shape, low=-1.0):
        array = np.asarray(self.random.uniform(low, 1.0, shape), np.float32)
        self.inputs.append((f"x{len(self.inputs)}", array))
        return self.inputs[-1]

    def constant(self, values, dtype=np.int64):
        self.constants.append((f"c{len(self.constants)}", np.asarray(values, dtype)))
        return self.constants[-1]

    def op(self, kind, function, *args, **attributes):
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, [a[0] for a in args], [name], **attributes))
        return name, np.asarray(function(*(a[1] for a in args)), np.float32)

    def save(self, result):
        def info(name, array):
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, array.shape)

        graph = helper.make_graph(
            self.nodes, self.name, [info(*v) for v in self.inputs], [info(*result)],
            [numpy_helper.from_array(array, name) for name, array in self.constants])
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", self.opset)])
        data = ROOT / self.name / "test_data_set_0"
        data.mkdir(parents=True, exist_ok=True)
        (data.parent / "model.onnx").write_bytes(model.SerializeToString())
        for stem, values in (("input", self.inputs), ("output", [result])):
            for i, (name, array) in enumerate(values):
                tensor = numpy_helper.from_array(array, name)
                (data / f"{stem}_{i}.pb").write_bytes(tensor.SerializeToString())


def single(kind, function, shapes, *label, constants=(), opset=12, low=-1.0, **attributes):
    """One node with random inputs, followed by constant inputs given as (values, dtype)."""
    m = Model(kind, *shapes, *label, opset=opset)
    args = [m.input(shape, low) for shape in shapes] + [m.constant(*c) for c in constants]
    m.save(m.op(kind, function, *args, **attributes))


def windows(x, kernel, stride, pad, dilation=1, fill=0.0):
    """Sliding windows of an NCHW array, as [N, C, outH, outW, kernelH, kernelW]."""
    x = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)], constant_values=fill)
    span = [(k - 1) * dilation + 1 for k in kernel]
    view = np.lib.stride_tricks.sliding_window_view(x, span, axis=(2, 3))
    return view[:, :, ::stride, ::stride, ::dilation, ::dilation]


def conv(stride=1, pad=0, dilation=1, group=1):
    def compute(x, w, bias=None):
        patches = np.split(windows(x, w.shape[2:], stride, pad, dilation), group, axis=1)
        parts = [np.einsum("nchwij,mcij->nmhw", p, k) for p, k in zip(patches, np.split(w, group))]
        return np.concatenate(parts, axis=1) + (0 if bias is None else bias[:, None, None])
    return compute


def softmax(x, axis):
    e = np.exp(x - x.max(axis, keepdims=True))
    return e / e.sum(axis, keepdims=True)


def resize(x, scales, mode):
    """Resize with asymmetric coordinates; nearest rounds down."""
    for axis, scale in enumerate(scales):
        size = x.shape[axis]
        at = np.arange(int(size * scale)) / scale
        low = at.astype(int)
        weight = at - low if mode == "linear" else 0 * at
        weight = weight.reshape([-1] + [1] * (x.ndim - axis - 1))
        x = x.take(low, axis) * (1 - weight) + x.take(np.minimum(low + 1, size - 1), axis) * weight
    return x


def elementwise():
    for shape in [(), (1,), (7,), (8,), (9001,), (20001,), (1, 1), (1, 7), (7, 1), (5, 3), (33, 65),
                  (1, 9001), (3, 1, 5), (1, 3, 5), (3, 5, 1), (3, 5, 7), (1, 1, 1, 1), (2, 3, 5, 7),
                  (1, 3, 1, 5), (1, 8, 33, 31), (2, 3, 2, 3, 5), (2, 1, 3, 1, 5), (1, 2, 3, 5, 1),
                  (2, 3, 2, 3, 2, 3), (1, 2, 1, 3, 3, 5), (2, 1, 2, 1, 3, 1)]:
        single("Exp", np.exp, [shape])
        single("Sub", np.subtract, [shape, shape])
    for a, b in [((), (5,)), ((3, 5), ()), ((1,), (7,)), ((5, 1), (1, 7)), ((5, 7), (7,)),
                 ((5, 7), (5, 1)), ((3, 1, 5), (7, 1)), ((2, 3, 5, 7), (3, 1, 1)),
                 ((83, 41), (41,)), ((2, 1, 5, 1), (1, 3, 1, 7)), ((2, 3, 2, 3, 5), (2, 1, 5)),
                 ((1, 16, 29, 31), (16, 1, 1)),
                 ((2, 1, 2, 1, 3, 5), (3, 1, 3, 1, 1))]:
        single("Add", np.add, [a, b])
        single("Div", np.divide, [a, b], low=0.25)
    single("Sum", lambda *xs: sum(xs), [(3, 5, 7)] * 3)


def matrices():
    for a, b in [((1, 1), (1, 1)), ((1, 7), (7, 1)), ((7, 1), (1, 5)), ((5, 3), (3, 7)),
                 ((64, 64), (64, 64)), ((65, 127), (127, 33)), ((3, 5, 7), (7, 3)),
                 ((2, 1, 5, 7), (3, 7, 9)), ((2, 3, 1, 3, 5), (1, 2, 5, 3))]:
        single("MatMul", np.matmul, [a, b])
    for ta, tb, c in [(0, 0, (9,)), (1, 0, (5, 9)), (0, 1, (5, 1)), (1, 1, (1,))]:
        single("Gemm", lambda a, b, c: 0.5 * (a.T if ta else a) @ (b.T if tb else b) + 2 * c,
               [(7, 5) if ta else (5, 7), (9, 7) if tb else (7, 9), c],
               alpha=0.5, beta=2.0, transA=ta, transB=tb)
    single("Gemm", lambda a, b, c: a @ b, [(3, 5), (5, 7), (7,)], "beta0", beta=0.0)


def images():
    for x, w, stride, pad, dilation, group in [
            ((1, 3, 17, 19), (5, 3, 3, 3), 1, 1, 1, 1), ((2, 3, 9, 7), (4, 3, 3, 2), 2, 0, 1, 1),
            ((1, 7, 9, 11), (5, 7, 1, 1), 1, 0, 1, 1), ((1, 1, 13, 13), (1, 1, 3, 3), 1, 2, 2, 1),
            ((1, 16, 28, 28), (16, 16, 3, 3), 1, 1, 1, 1),
            ((1, 3, 33, 31), (8, 3, 7, 7), 2, 3, 1, 1),
            ((1, 7, 15, 13), (7, 1, 3, 3), 1, 1, 1, 7), ((2, 5, 9, 9), (10, 1, 5, 5), 2, 2, 1, 5),
            ((1, 6, 7, 9), (9, 2, 3, 3), 1, 0, 1, 3)]:
        for shapes in ([x, w], [x, w, w[:1]]):
            single("Conv", conv(stride, pad, dilation, group), shapes, kernel_shape=w[2:],
                   strides=[stride] * 2, pads=[pad] * 4, dilations=[dilation] * 2, group=group)
    for x, k, stride, pad in [((1, 3, 17, 19), (3, 3), 2, 1), ((2, 1, 7, 5), (2, 3), 1, 0)]:
        shared = dict(kernel_shape=k, strides=[stride] * 2, pads=[pad] * 4)
        single("MaxPool", lambda v: windows(v, k, stride, pad, fill=-np.inf).max((4, 5)),
               [x], **shared)
        single("AveragePool", lambda v: np.nanmean(windows(v, k, stride, pad, fill=np.nan), (4, 5)),
               [x], **shared)
        single("GlobalAveragePool", lambda v: v.mean((2, 3), keepdims=True), [x])
        single("GlobalMaxPool", lambda v: v.max((2, 3), keepdims=True), [x])


def scalings():
    for x, scales in [((1, 3, 5, 7), (1, 1, 2, 2)), ((2, 1, 3, 5), (1, 1, 3, 2)), ((5, 7), (2, 3))]:
        for mode in ("nearest", "linear"):
            single("Upsample", lambda v: resize(v, scales, mode), [x], mode,
                   opset=7, mode=mode, scales=[float(s) for s in scales])
        single("Resize", lambda v, roi, s: resize(v, s, "linear"), [x],
               constants=[([0] * len(x) + [1] * len(x), np.float32), (scales, np.float32)],
               mode="linear", coordinate_transformation_mode="asymmetric")
    single("ImageScaler", lambda v: 0.5 * v + np.array([1, 2, 3])[:, None, None], [(1, 3, 5, 7)],
           opset=8, scale=0.5, bias=[1.0, 2.0, 3.0])


def rearrangements():
    for shapes, axis in [([(3,), (5,)], 0), ([(3, 5), (1, 5), (2, 5)], 0),
                         ([(3, 5), (3, 1), (3, 3)], 1), ([(1, 3, 5, 7), (1, 2, 5, 7)], 1),
                         ([(2, 3, 1, 3, 5), (2, 3, 1, 2, 5)], 3)]:
        single("Concat", lambda *xs: np.concatenate(xs, axis), shapes, axis=axis)
    for x, perm in [((7, 1), (1, 0)), ((33, 65), (1, 0)), ((3, 5, 7), (2, 0, 1)),
                    ((1, 3, 9, 7), (0, 2, 3, 1)), ((2, 3, 1, 5, 3), (4, 2, 0, 3, 1)),
                    ((2, 3, 2, 1, 3, 5), (5, 0, 3, 1, 4, 2))]:
        single("Transpose", lambda v: v.transpose(perm), [x], perm=perm)
    for mode in ("constant", "reflect", "edge"):
        for x, pads in [((7,), (2, 3)), ((1, 3, 5, 7), (0, 0, 1, 2, 0, 0, 3, 1))]:
            single("Pad", lambda v: np.pad(v, np.reshape(pads, (2, -1)).T, mode), [x], mode,
                   opset=10, mode=mode, pads=pads)
    for x, indices, axis in [((9,), [8, 0, 3], 0), ((5, 7), [[1, 6], [0, 0], [3, 2]], 1),
                             ((3, 5, 7), 2, 1), ((101, 33), [100, 7, 0, 55, 1], 0)]:
        single("Gather", lambda v, i: v.take(i, axis), [x], constants=[(indices,)], axis=axis)
    single("Tile", np.tile, [(3, 1, 5)], constants=[([2, 3, 2],)])
    single("Slice", lambda v, *_: v[1:4, :, 2:7], [(5, 3, 9)],
           constants=[([1, 2],), ([4, 7],), ([0, 2],)])


def reductions():
    for x, axes, keep in [((7,), [0], 0), ((33, 65), [1], 1), ((3, 5, 7), [0, 2], 0),
                          ((2, 3, 1, 5, 3), [1, 4], 1), ((2, 3, 2, 1, 3, 5), [2], 0)]:
        for kind, function in [("Sum", np.sum), ("Mean", np.mean),
                               ("Max", np.max), ("Prod", np.prod)]:
            single("Reduce" + kind, lambda v: function(v, tuple(axes), keepdims=bool(keep)), [x],
                   axes=axes, keepdims=keep)
    for x, axis in [((7,), 0), ((1, 1001), 1), ((33, 17), 0), ((3, 5, 7), 1), ((2, 3, 5, 7), 3)]:
        single("Softmax", lambda v: softmax(v, axis), [x], opset=13, axis=axis)


def chains():
    """Graphs in which a kernel reads a texture that another one wrote or that a Reshape reused."""
    for before, after in [((6,), (2, 3)), ((3, 5), (5, 3)), ((3, 5, 7), (15, 7)),
                          ((2, 3, 5), (30,)), ((5, 7), (1, 35)), ((1, 1), ()),
                          ((30, 7), (2, 3, 5, 7))]:
        m = Model("Transpose_Reshape_Exp", before, after)
        v = m.op("Transpose", lambda x: x, m.input(before), perm=list(range(len(before))))
        m.save(m.op("Exp", np.exp, m.op("Reshape", np.reshape, v, m.constant(after))))
    for k in (3, 4):  # An odd inner size makes the product read the padding that Exp wrote.
        m = Model("Exp_MatMul", k)
        a, b = m.op("Exp", np.exp, m.input((5, k))), m.op("Exp", np.exp, m.input((k, 7)))
        m.save(m.op("MatMul", np.matmul, a, b))
    m = Model("small_cnn")
    v = m.op("Conv", conv(pad=1), m.input((1, 3, 15, 17)), m.input((7, 3, 3, 3)),
             m.input((7,)), pads=[1] * 4)
    v = m.op("Relu", lambda x: np.maximum(x, 0), v)
    v = m.op("Conv", conv(stride=2, group=7), v, m.input((7, 1, 3, 3)), strides=[2, 2], group=7)
    v = m.op("Conv", conv(), v, m.input((5, 7, 1, 1)), m.input((5,)))
    v = m.op("GlobalAveragePool", lambda x: x.mean((2, 3), keepdims=True), v)
    v = m.op("Flatten", lambda x: x.reshape(1, -1), v)
    v = m.op("Gemm", lambda a, b, c: a @ b + c, v, m.input((5, 11)), m.input((11,)))
    m.save(m.op("Softmax", lambda x: softmax(x, 1), v))


for family in (elementwise, matrices, images, scalings, rearrangements, reductions, chains):
    family()
print(len(list(ROOT.iterdir())), "models in", ROOT)
