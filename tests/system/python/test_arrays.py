"""What goes into a tensor, and what comes out."""
import copy
import pickle
import unittest

import needs
import numpy as np
from numpy.testing import assert_array_equal

import fragkit as fk

FLOATS = "f2", "f4", "f8"
INTEGERS = "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"


class Arrays(unittest.TestCase):
    def assert_arrives(self, given):
        expected = np.asarray(given)
        expected = expected.astype("f4" if expected.dtype.kind == "f" else "i4")
        tensor = fk.tensor(given)
        self.assertEqual((tensor.shape, tensor.dtype, tensor.ndim, tensor.size),
                         (expected.shape, expected.dtype, expected.ndim, expected.size))
        self.assertEqual(tensor.numpy().tobytes(), expected.tobytes())

    def test_every_type_in_either_byte_order_and_any_strides(self):
        for code in FLOATS + INTEGERS:
            for order in "<>":
                array = (np.arange(24).reshape(2, 3, 4) * 1.7).astype(order + code)
                unaligned = np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1)
                for view in (array, array.T, np.asfortranarray(array), array[::-1, 1:, ::2],
                             np.broadcast_to(array[0, 1], (3, 4)), unaligned, array[:, :0],
                             array[1, 1, 1, ...], array[1, 1, 1]):
                    with self.subTest(dtype=array.dtype, strides=view.strides):
                        self.assert_arrives(view)

    def test_what_numpy_takes_for_an_array(self):
        for given in (2.5, 7, True, [[1, 2], [3, 4]], (0.5, 1), range(3), memoryview(b"ab"),
                      np.ones(2, np.longlong), np.ones(2, np.ulonglong), np.ma.array([1.0]),
                      np.ones(3, "i1,f4")["f1"], np.ones((1,) * 8), fk.tensor([1.5])):
            with self.subTest(given=given):
                self.assert_arrives(given)

    def test_the_ends_of_the_ranges(self):
        self.assert_arrives([-2**31, 2**31 - 1])
        self.assert_arrives(np.array([2**31 - 1], "u8"))
        self.assert_arrives([3.4028235e38, -np.inf, np.nan, -0.0, 0.1, 1e-60])

    def test_a_value_beyond_range_is_refused_by_name(self):
        double = fk.kernel("float process() { return float(A()); }")
        for value, code in ((2**31, "i8"), (-2**31 - 1, "i8"), (2**32 - 1, "u4"), (2**31, ">u8"),
                            (2**64 - 1, "u8"), (1e39, "f8")):
            with self.assertRaises(fk.UnsupportedError) as caught:
                double(A=np.array([0, value], code))
            self.assertIn(f"value {value} ", str(caught.exception))
            self.assertTrue(str(caught.exception).startswith("A: "))

    def test_other_types_are_refused(self):
        for code in "c8", "g", "O", "U1", "S1", "M8[s]", "m8[s]", "i4,i4":
            with self.assertRaisesRegex(TypeError, "only float16"):
                fk.tensor(np.zeros(2, code))
        with self.assertRaisesRegex(ValueError, "masked"):
            fk.tensor(np.ma.array([1.0, 2.0], mask=[0, 1]))

    def test_shapes_beyond_the_limits_are_refused(self):
        for shape in (1,) * 9, (2**32 + 1, 0), (2**16, 2**16):
            with self.assertRaises(fk.Error):
                fk.tensor(np.broadcast_to(np.float32(1), shape))
        for shape in (-1,), (2**32,), (2**20, 2**20):
            with self.assertRaises(ValueError):
                fk.zeros(shape)

    def test_numpy_takes_a_tensor(self):
        tensor = fk.tensor([1.5, 2.5])
        assert_array_equal(np.array(tensor), [1.5, 2.5])
        assert_array_equal(np.ones(2) + tensor, [2.5, 3.5])
        self.assertEqual(np.asarray(tensor, "f8").dtype, "f8")
        self.assertEqual(tensor.__array__("i2", copy=True).tolist(), [1, 2])
        with self.assertRaises(ValueError):
            tensor.__array__(copy=False)
        if int(np.__version__.split(".")[0]) >= 2:
            with self.assertRaises(ValueError):
                np.array(tensor, copy=False)
        np.asarray(tensor)[0] = 9
        assert_array_equal(tensor, [1.5, 2.5])

    def test_one_element_is_a_number(self):
        self.assertEqual((float(fk.tensor(1.5)), int(fk.tensor([3])), bool(fk.tensor(0))),
                         (1.5, 3, False))
        with self.assertRaises(ValueError):
            bool(fk.tensor([1, 2]))

    def test_writing(self):
        tensor = fk.zeros((2, 3), np.int32, layout="unpacked")
        assert_array_equal(tensor, np.zeros((2, 3)))
        tensor.write(np.arange(6).reshape(3, 2).T)
        for wrong, error in ((np.ones((3, 2), int), ValueError), (np.ones((2, 3)), TypeError),
                             (np.full((2, 3), 2**40), ValueError)):
            self.assertRaises(error, tensor.write, wrong)
        assert_array_equal(tensor, [[0, 2, 4], [1, 3, 5]])
        self.assertEqual(tensor.layout, "unpacked")
        assert_array_equal(fk.tensor(range(4), (2, 2)), [[0, 1], [2, 3]])

    def test_pictures(self):
        pixels = (np.arange(45, dtype=np.uint8) * 5).reshape(3, 5, 3)[:, ::-1]
        picture = fk.picture(pixels)
        self.assertEqual(picture.storage, "unorm8")
        np.testing.assert_allclose(picture.numpy(), pixels / 255, rtol=1e-6)
        assert_array_equal(picture.pixels(), pixels)
        self.assertRaises(TypeError, fk.picture, np.ones((2, 2)))

    def test_a_tensor_is_shown_but_not_duplicated(self):
        tensor = fk.zeros((2, 3))
        self.assertEqual(repr(tensor), "<fragkit.Tensor float32 (2, 3)>")
        self.assertRaises(TypeError, pickle.dumps, tensor)
        self.assertRaises(TypeError, copy.copy, tensor)
        self.assertRaises(TypeError, fk.Tensor, tensor)


needs.main_with_device()
