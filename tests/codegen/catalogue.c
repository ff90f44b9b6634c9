/* Every built-in routine against the CPU, unpacked and packed, at ranks 0 to 6. */
#include "probes.h"

#define DIMS(...)                                                   \
    {                                                               \
        (const int[]){__VA_ARGS__}, (int)FK_COUNT(int, __VA_ARGS__) \
    }
#define NO_DIMS             \
    {                       \
        (const int[]){1}, 0 \
    }

/* B, C and D are stretched along rows, along columns and along both. */
static const Scene scenes[] = {
    {{NO_DIMS, NO_DIMS, NO_DIMS, NO_DIMS}},
    {{DIMS(7), DIMS(7), DIMS(1), NO_DIMS}},
    {{DIMS(3, 5), DIMS(1, 5), DIMS(3, 1), DIMS(1, 1)}},
    {{DIMS(2, 5, 3), DIMS(1, 3), DIMS(2, 5, 1), NO_DIMS}},
    {{DIMS(2, 3, 4, 5), DIMS(3, 1, 5), DIMS(2, 1, 4, 1), DIMS(3, 1, 1)}},
    {{DIMS(2, 2, 2, 3, 1), DIMS(2, 1, 1, 1), DIMS(3, 1), DIMS(1)}},
    {{DIMS(2, 1, 3, 2, 2, 3), DIMS(3, 1, 1, 3), DIMS(2, 1, 1, 2, 2, 1), DIMS(2, 1, 1)}},
};

static int digits(Indices indices)
{
    int number = 0;
    for (int axis = 0; axis < indices.rank; axis++)
        number = 10 * number + indices.at[axis];
    return number;
}

static Indices reversed(Indices indices)
{
    Indices result = {.rank = indices.rank};
    for (int axis = 0; axis < indices.rank; axis++)
        result.at[axis] = indices.at[indices.rank - 1 - axis];
    return result;
}

static Indices broadcast(Indices element, fk_shape shape)
{
    Indices result = indices_at(shape, 0);
    for (int axis = 0; axis < result.rank; axis++)
        result.at[axis] = element.at[element.rank - result.rank + axis] % size_at(shape, axis);
    return result;
}

static double input_value(fk_shape shape, Indices element)
{
    return offset_of(shape, broadcast(element, shape)) + 1;
}

#define EXPECTED(name) \
    static double name(const Scene *scene __attribute__((unused)), Indices element)

EXPECTED(value_of_a)
{
    return input_value(scene->shapes[0], element);
}

EXPECTED(value_of_b)
{
    return input_value(scene->shapes[1], element);
}

EXPECTED(value_of_c)
{
    return input_value(scene->shapes[2], element);
}

EXPECTED(value_of_d)
{
    return input_value(scene->shapes[3], element);
}

EXPECTED(own_offset)
{
    return offset_of(scene->shapes[0], element);
}

EXPECTED(own_indices)
{
    return digits(element);
}

EXPECTED(reversed_indices)
{
    return digits(reversed(element));
}

EXPECTED(indices_in_b)
{
    return digits(broadcast(element, scene->shapes[1]));
}

EXPECTED(matmul_indices_in_b)
{
    Indices indices = broadcast(element, scene->shapes[1]);
    indices.at[indices.rank - 2] = element.at[element.rank - 2];
    indices.at[indices.rank - 1] = element.at[element.rank - 1];
    return digits(indices);
}

EXPECTED(next_indices)
{
    return digits(indices_at(scene->shapes[0], offset_of(scene->shapes[0], element) + 1));
}

EXPECTED(indices_in_next_row)
{
    fk_shape shape = scene->shapes[0];
    return digits(indices_at(shape, offset_of(shape, element) + shape.dims[shape.rank - 1]));
}

EXPECTED(last_index)
{
    return element.at[element.rank - 1];
}

EXPECTED(first_index)
{
    return element.at[0];
}

static const Probe unpacked_probes[] = {
    {.statements = "result = float(DIGITS(idx));", own_indices},
    {.statements = "result = float(offset);", own_offset},
    {.statements = "toVec(offset, a); result = float(DIGITS(a));", own_indices},
    {.statements = "result = float(C_DIGITS);", own_indices},
    {.statements = "result = getA(C_EXCHANGED);", value_of_a},
    {.statements = "result = getAAtOutCoords();", value_of_a},
    {.statements = "result = getBAtOutCoords();", value_of_b},
    {.statements = "result = getCAtOutCoords();", value_of_c},
    {.statements = "result = getDAtOutCoords();", value_of_d},
    {.statements = "result = _A(idx);", value_of_a},
    {.statements = "for (int i = 0; i < RANK; i++) a[i] = idx[RANK - 1 - i]; result = _A_T(a);",
     value_of_a},
    {.statements = "result = sampleTexture(A, offsetToCoords(offset, WIDTH, HEIGHT));", value_of_a},
    {.statements = "result = getColorAsFloat(texture(A, uvFromFlat(WIDTH, HEIGHT, offset)));",
     value_of_a},
    {.statements = "bcastIndices_B(idx, b); result = float(DIGITS_B(b));", indices_in_b},
    {.statements = "bcastMatmulIndices_B(idx, b); result = float(DIGITS_B(b));",
     matmul_indices_in_b,
     .least_rank = 2},
    {.statements = "offsetToIndices_A(offset, a); result = float(DIGITS(a));", own_indices},
    {.statements = "offsetToIndices_A_T(offset, a); result = float(DIGITS(a));", reversed_indices},
    {.statements = "result = float(indicesToOffset_A(idx));", own_offset},
    {.statements = "for (int i = 0; i < RANK; i++) a[i] = idx[RANK - 1 - i];"
                   "result = float(indicesToOffset_A_T(a));",
     own_offset},
    {.statements = "incrementIndices_A(RANK - 1, idx); result = float(DIGITS(idx));", next_indices},
    {.statements = "incrementIndices_A(RANK - 2, idx); result = float(DIGITS(idx));",
     indices_in_next_row,
     .least_rank = 2},
    {.statements = "copyVec(idx, a); result = float(DIGITS(a));", own_indices},
    {.statements = "result = float(getVecItem(idx, 0));", first_index},
    {.statements = "result = float(getVecItem(idx, -RANK));", first_index},
    {.statements = "result = float(getVecItem(idx, -1));", last_index},
    {.statements = "result = float(getVecItem(idx, probe));", last_index},
};

/* The indices of the packed texel that holds an element. */
static Indices texel_of(Indices element)
{
    for (int axis = element.rank - 1; axis >= 0 && axis >= element.rank - 2; axis--)
        element.at[axis] /= 2;
    return element;
}

EXPECTED(texel_indices)
{
    return digits(texel_of(element));
}

EXPECTED(texel_number)
{
    Indices texel = texel_of(element);
    int number = 0;
    for (int axis = 0; axis < texel.rank; axis++) {
        int size = size_at(scene->shapes[0], axis);
        number = number * (axis >= texel.rank - 2 ? (size + 1) / 2 : size) + texel.at[axis];
    }
    return number;
}

/* Those of the texel's first element, with the column before the row. */
EXPECTED(packed_coordinates)
{
    Indices texel = texel_of(element), corner = texel;
    int last = texel.rank - 1;
    corner.at[last] = 2 * texel.at[last > 0 ? last - 1 : last];
    if (last > 0)
        corner.at[last - 1] = 2 * texel.at[last];
    return digits(corner);
}

static const Probe packed_probes[] = {
    {.statements = "result = vec4(DIGITS(idx));", texel_indices},
    {.statements = "toVec(offset, a); result = vec4(DIGITS(a));", texel_indices},
    {.statements = "offsetToIndices_A(offset, a); result = vec4(DIGITS(a));", texel_indices},
    {.statements = "result = vec4(indicesToOffset_A(idx));", texel_number},
    {.statements = "result = vec4(C_DIGITS);", packed_coordinates},
    {.statements = "result = getA(C_EXCHANGED);", value_of_a},
    {.statements = "result = getA(min(c + 1, dim_A(0) - 1));", value_of_a, 1, 1},
    {.statements = "result = getA(min(c.y + 1, dim_A(0) - 1), min(c.x + 1, dim_A(1) - 1));",
     value_of_a,
     2,
     2},
    {.statements = "result = getAAtOutCoords();", value_of_a},
    {.statements = "result = getBAtOutCoords();", value_of_b},
    {.statements = "result = getCAtOutCoords();", value_of_c},
    {.statements = "result = getDAtOutCoords();", value_of_d},
    {.statements = "result = texture(A, packedUVfrom1D(HEIGHT, WIDTH, c + 1));", value_of_a, 1, 1},
    {.statements = "result = texture(A, packedUVfrom2D(HEIGHT, WIDTH, 3, c.y + 1, c.x));",
     value_of_a,
     2,
     2},
    {.statements = "result = texture(A, packedUVfrom3D(HEIGHT, WIDTH, 6, 2, c.x, c.z, c.y + 1));",
     value_of_a,
     3,
     3},
};

TEST(routines_on_unpacked_tensors)
{
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        run_probes(&scenes[i], FK_LAYOUT_UNPACKED, unpacked_probes, COUNT_OF(unpacked_probes));
}

TEST(routines_on_packed_tensors)
{
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        run_probes(&scenes[i], FK_LAYOUT_PACKED, packed_probes, COUNT_OF(packed_probes));
}

TEST(index_arithmetic_updates_its_destination)
{
    EXPECT(.source = "uniform int five;\n"
                     "float process(int idx[2]) {\n"
                     "  int src[2], dest[2];\n"
                     "  src[0] = 2; src[1] = 3; dest[0] = five; dest[1] = 12;\n"
                     "  if (idx[0] == 0) addVec(src, dest);\n"
                     "  if (idx[0] == 1) subVec(src, dest);\n"
                     "  if (idx[0] == 2) mulVec(src, dest);\n"
                     "  if (idx[0] == 3) divVec(src, dest);\n"
                     "  return float(getVecItem(dest, idx[1]));\n"
                     "}",
           .settings = {{"five", NUMBERS(5)}}, .shape = FK_SHAPE(4, 2),
           .outputs = {{FLOATS(7, 15, 3, 9, 10, 36, 2, 4)}});
}

/* The indices run from -3 to 2. */
TEST(setting_an_item_keeps_the_others)
{
    EXPECT(.source = "float process(int idx[2]) {\n"
                     "  int m[2];\n"
                     "  m[0] = 5; m[1] = 6;\n"
                     "  setVecItem(m, idx[0] - 3, 9);\n"
                     "  return float(10 * m[0] + m[1]);\n"
                     "}",
           .shape = FK_SHAPE(6, 1), .outputs = {{FLOATS(59, 96, 59, 96, 59, 59)}});
}

TEST(a_value_lies_in_the_red_channel)
{
    EXPECT(.source = "void main() { outputColor = encode(decode(texture(A, halfCR))); }",
           .inputs = {{FLOATS(7, 2, 3, 4)}}, .layout = FK_LAYOUT_PACKED4,
           .outputs = {{FLOATS(7, 0, 0, 0)}});
    EXPECT(.source = "void main() { setFragColor(getColorAsFloat(texture(A, TexCoords))); }",
           .inputs = {{FLOATS(7, 2, 3, 4)}}, .layout = FK_LAYOUT_PACKED4,
           .outputs = {{FLOATS(7, 0, 0, 0)}});
}

TEST(texture_coordinates_are_texel_centres)
{
    EXPECT(.source = "void main() { outputColor = vec4(TexCoords, offsetToCoords(5, 4, 2)); }",
           .shape = FK_SHAPE(2, 8), .layout = FK_LAYOUT_PACKED4, .absolute = 1e-6,
           .outputs = {{FLOATS(0.25f, 0.25f, 0.375f, 0.75f, 0.75f, 0.25f, 0.375f, 0.75f, 0.25f,
                               0.75f, 0.375f, 0.75f, 0.75f, 0.75f, 0.375f, 0.75f)}});
}

TEST(imod_is_the_remainder)
{
    EXPECT(.source = "float process(int idx[1]) { return float(imod(idx[0] + 40, 41)); }",
           .shape = FK_SHAPE(3), .outputs = {{FLOATS(40, 0, 1)}});
}

TEST(texel_kernels_count_texels)
{
    EXPECT(.source = "vec4 process(int idx[2]) {\n"
                     "  return vec4(idx[0], idx[1], indicesToOffset_A(idx), getA(1, 0));\n"
                     "}",
           .inputs = {{FLOATS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
                       .shape = FK_SHAPE(2, 8)}},
           .layout = FK_LAYOUT_PACKED4,
           .outputs = {{FLOATS(0, 0, 0, 2, 0, 1, 1, 2, 1, 0, 2, 2, 1, 1, 3, 2)}});
}

TEST(getters_capitalise_the_name_and_return_floats)
{
    EXPECT(.source = "void main() {\n"
                     "  int m[1];\n"
                     "  setOutput(getCounts(1) / 2.0 + _counts(m) + getCountsAtOutCoords());\n"
                     "}",
           .inputs = {{INTS(10, 3), .name = "counts"}}, .layout = FK_LAYOUT_UNPACKED,
           .outputs = {{FLOATS(21.5f, 14.5f)}});
}

SUITE(cmocka_unit_test(routines_on_unpacked_tensors), cmocka_unit_test(routines_on_packed_tensors),
      cmocka_unit_test(index_arithmetic_updates_its_destination),
      cmocka_unit_test(setting_an_item_keeps_the_others),
      cmocka_unit_test(a_value_lies_in_the_red_channel),
      cmocka_unit_test(texture_coordinates_are_texel_centres),
      cmocka_unit_test(imod_is_the_remainder), cmocka_unit_test(texel_kernels_count_texels),
      cmocka_unit_test(getters_capitalise_the_name_and_return_floats))
