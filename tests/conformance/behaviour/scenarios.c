#include "conformance/behaviour/scenarios.h"

enum { A, B };

static double value_at(const Data *input, const int *idx)
{
    size_t offset = 0;
    for (int axis = 0; axis < input->shape.rank; axis++)
        offset = offset * (size_t)input->shape.dims[axis] + (size_t)idx[axis];
    return input->ints ? (double)input->ints[offset] : (double)input->floats[offset];
}

#define AT(element, input, ...) \
    value_at(&(element)->inputs[input], (const int[FK_MAX_RANK]){__VA_ARGS__})

/* As in NumPy: ranks are aligned on the right, and an axis of size 1 repeats. */
static double broadcast(const Element *e, int input)
{
    fk_shape shape = e->inputs[input].shape;
    int idx[FK_MAX_RANK] = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        idx[axis] = shape.dims[axis] == 1 ? 0 : e->idx[e->rank - shape.rank + axis];
    return value_at(&e->inputs[input], idx);
}

static const char RELU[] = "uniform float alpha;\n"
                           "float process() { return max(alpha * A() + B(), 0.0); }";

static double relu(const Element *e)
{
    return fmax(-0.5 * broadcast(e, A) + broadcast(e, B), 0);
}

static const char MATMUL[] =
    "@shape(dim_A(0), dim_B(1))\n"
    "float process(int idx[2]) {\n"
    "  float sum = 0.0;\n"
    "  for (int k = 0; k < dim_A(1); k++) sum += A(idx[0], k) * B(k, idx[1]);\n"
    "  return 0.125 + sum / 8.0;\n"
    "}";

static double matmul(const Element *e)
{
    double sum = 0;
    for (int k = 0; k < e->inputs[A].shape.dims[1]; k++)
        sum += AT(e, A, e->idx[0], k) * AT(e, B, k, e->idx[1]);
    return 0.125 + sum / 8;
}

static const char REVERSE_AXES[] = "float process(int idx[RANK]) {\n"
                                   "  int from[RANK_A];\n"
                                   "  for (int i = 0; i < RANK; i++) from[i] = idx[RANK - 1 - i];\n"
                                   "  return A(from);\n"
                                   "}";

static double reverse_axes(const Element *e)
{
    int from[FK_MAX_RANK] = {0};
    for (int axis = 0; axis < e->rank; axis++)
        from[axis] = e->idx[e->rank - 1 - axis];
    return value_at(&e->inputs[A], from);
}

static const char GATHER_SCALAR[] = "float process() { return A(int(B() * 2.0) + 1); }";

static double gather_scalar(const Element *e)
{
    return AT(e, A, (int)(broadcast(e, B) * 2) + 1);
}

/* The middle row reaches just past the edges, and the others far beyond them. */
static const char EDGES[] =
    "float process(int i[3]) {\n"
    "  int y = (i[0] - 2) * 100003 + 1, x = i[1] - 2, c = i[2] * 2 - 1;\n"
    "  return 0.5 * A_clamp(y, x, c) + 0.25 * A_wrap(y, x, c) + 0.25 * A_zero(y, x, c);\n"
    "}";

static double edges(const Element *e)
{
    int idx[FK_MAX_RANK] = {(e->idx[0] - 2) * 100003 + 1, e->idx[1] - 2, e->idx[2] * 2 - 1};
    int nearest[FK_MAX_RANK] = {0}, wrapped[FK_MAX_RANK] = {0};
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        int size = e->inputs[A].shape.dims[axis], i = idx[axis];
        nearest[axis] = i < 0 ? 0 : i >= size ? size - 1 : i;
        wrapped[axis] = (i % size + size) % size;
        is_inside = is_inside && nearest[axis] == i;
    }
    const Data *input = &e->inputs[A];
    return 0.5 * value_at(input, nearest) + 0.25 * value_at(input, wrapped) +
           (is_inside ? 0.25 * value_at(input, idx) : 0);
}

static const char INTEGERS[] =
    "int process(int i[3]) { return A() / 7 - A() % 5 + abs(B(i[2])) * i[1] - max(A(), B()); }";

static double integers(const Element *e)
{
    int a = (int)broadcast(e, A), b = (int)broadcast(e, B);
    int result = a / 7 - a % 5 + (b < 0 ? -b : b) * e->idx[1] - (a > b ? a : b);
    return result;
}

/* One output more than ES 3.00 is sure to take in a draw. Each element starts with fresh globals,
 * and the last output is zero where it is not written. */
static const char OUTPUTS[] =
    "uniform vec2 gain;\n"
    "uniform int skip[2];\n"
    "float total = 0.25, count;\n"
    "float add(float x) { count += 1.0; return total += x * gain.x; }\n"
    "void process(int i[3], out float P, out float Q, out float R, out float S, out float T) {\n"
    "  P = add(A());\n"
    "  Q = add(A());\n"
    "  R = count * gain.y;\n"
    "  S = float(i[0] + i[2]) / 8.0;\n"
    "  if (i[1] == skip[1]) return;\n"
    "  T = 1.0 - A();\n"
    "}";

static double outputs(const Element *e)
{
    double a = broadcast(e, A);
    double all[] = {0.25 + a * 0.25, 0.25 + a * 0.5, 2 * 0.375, (e->idx[0] + e->idx[2]) / 8.0,
                    e->idx[1] == 2 ? 0 : 1 - a};
    return all[e->output];
}

static const char ES300_STYLE[] =
    "const float weights[3] = float[](0.5, 0.25, 0.125);\n"
    "float[2] both(float x) { return float[2](x, 1.0 - x); }\n"
    "float process(int i[3]) {\n"
    "  float pair[2] = both(A()), x = 0.0;\n"
    "  switch ((i[0] + i[1]) % 4) {\n"
    "  case 0: x = tanh(pair[0]); break;\n"
    "  case 1: x = 0.125;\n"
    "  case 2: x += trunc(pair[1] * 3.5) / 4.0; break;\n"
    "  default: x = transpose(mat2(0.0, 0.0, pair[i[2] % 2], 0.0))[0][1];\n"
    "  }\n"
    "  return isnan(x) ? 1.0 : x * weights[clamp(i[1] - 1, 0, 2)];\n"
    "}";

static double es300_style(const Element *e)
{
    const int *i = e->idx;
    double a = broadcast(e, A), stepped = trunc((1 - a) * 3.5) / 4;
    double all[] = {tanh(a), 0.125 + stepped, stepped, i[2] % 2 ? 1 - a : a};
    return all[(i[0] + i[1]) % 4] * (i[1] <= 1 ? 0.5 : i[1] == 2 ? 0.25 : 0.125);
}

static void for_each_broadcast(void (*visit)(const Scenario *))
{
    const fk_shape rows[][3] = {
        {FK_SCALAR, FK_SCALAR, FK_SCALAR},
        {FK_SHAPE(7), FK_SHAPE(1), FK_SHAPE(7)},
        {FK_SHAPE(3, 1), FK_SHAPE(5), FK_SHAPE(3, 5)},
        {FK_SHAPE(3, 5, 3), FK_SHAPE(3, 5, 3), FK_SHAPE(3, 5, 3)},
        {FK_SHAPE(1, 3, 1), FK_SHAPE(2, 1, 4), FK_SHAPE(2, 3, 4)},
        {FK_SHAPE(2, 1, 3, 1), FK_SCALAR, FK_SHAPE(2, 1, 3, 1)},
        {FK_SHAPE(3, 1, 2, 1, 8), FK_SHAPE(2, 1, 3, 8), FK_SHAPE(3, 2, 2, 3, 8)},
        {FK_SHAPE(1, 1, 1, 1, 1, 1), FK_SHAPE(1, 1), FK_SHAPE(1, 1, 1, 1, 1, 1)},
        {FK_SHAPE(2, 1, 3, 1, 2, 3, 3), FK_SHAPE(2, 1, 1, 3), FK_SHAPE(2, 1, 3, 2, 2, 3, 3)},
        {FK_SHAPE(2, 1, 2, 1, 3, 1, 3, 1), FK_SHAPE(3, 1, 2, 1, 2, 1, 5),
         FK_SHAPE(2, 3, 2, 2, 3, 2, 3, 5)},
        {FK_SHAPE(2, 0, 3), FK_SHAPE(1, 1, 3), FK_SHAPE(2, 0, 3)},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        visit(&(Scenario){RELU, relu, .inputs = {rows[i][0], rows[i][1]}, .shape = rows[i][2],
                          .settings = {{"alpha", NUMBERS(-0.5)}}});
}

void for_each_scenario(void (*visit)(const Scenario *))
{
    for_each_broadcast(visit);
    const Scenario rows[] = {
        {MATMUL, matmul, .inputs = {FK_SHAPE(3, 7), FK_SHAPE(7, 5)}, .shape = FK_SHAPE(3, 5)},
        {MATMUL, matmul, .inputs = {FK_SHAPE(2, 0), FK_SHAPE(0, 1)}, .shape = FK_SHAPE(2, 1)},
        {REVERSE_AXES, reverse_axes, .inputs = {FK_SHAPE(3, 41, 2)}, .shape = FK_SHAPE(2, 41, 3),
         .is_shape_given = true},
        {GATHER_SCALAR, gather_scalar, .inputs = {FK_SHAPE(5), FK_SCALAR}, .shape = FK_SCALAR,
         .is_shape_given = true},
        {EDGES, edges, .inputs = {FK_SHAPE(3, 5, 3)}, .shape = FK_SHAPE(5, 9, 3),
         .is_shape_given = true},
        {INTEGERS, integers, .inputs = {FK_SHAPE(3, 5, 3), FK_SHAPE(3)}, .shape = FK_SHAPE(3, 5, 3),
         .dtype = FK_INT32},
        {OUTPUTS, outputs, .inputs = {FK_SHAPE(3, 5, 2)}, .shape = FK_SHAPE(3, 5, 2),
         .extra_outputs = 4, .settings = {{"gain", NUMBERS(0.25, 0.375)}, {"skip", NUMBERS(0, 2)}}},
        {ES300_STYLE, es300_style, .inputs = {FK_SHAPE(3, 5, 3)}, .shape = FK_SHAPE(3, 5, 3)},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        visit(&rows[i]);
}
