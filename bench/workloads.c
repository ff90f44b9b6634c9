/* The list of workloads, and what follows from their shapes. */
#include "workload.h"

#include <math.h>

static const char INDEXED_MATMUL[] =
    "@shape(dim_A(0), dim_B(1))\n"
    "float process(int idx[2]) {\n"
    "  float sum = 0.0;\n"
    "  for (int k = 0; k < dim_A(1); k++) sum += A(idx[0], k) * B(k, idx[1]);\n"
    "  return sum;\n"
    "}\n";

static const char COPY[] = "void main() { outputColor = texture(A, TexCoords); }";

/* Three chains that do not wait for each other, so that only the arithmetic units set the pace. */
static const char ARITHMETIC[] =
    "void main() {\n"
    "  vec4 x = texture(A, TexCoords), a = x, b = x + 1.0, c = x + 2.0;\n"
    "  for (int i = 0; i < 8; i++) {\n"
    "    @unroll for (int j = 0; j < 32; j++) { a = a * x + x; b = b * x + x; c = c * x + x; }\n"
    "  }\n"
    "  outputColor = a + b + c;\n"
    "}\n";

/* clang-format off */
#define ADD(m, n)             OP_ADD, .inputs = {{{m, n}}, {{m, n}}}
#define BIAS(n, c, h, w)      OP_ADD, .inputs = {{{n, c, h, w}}, {{1, c, 1, 1}}}
#define CHAIN(m, n)           OP_CHAIN, .inputs = {{{m, n}}, {{m, n}}, {{m, n}}}
#define MATMUL(m, k, n)       OP_MATMUL, .inputs = {{{m, k}}, {{k, n}}}
#define CONV3(n, c, h, w)     OP_CONV, .inputs = {{{n, c, h, w}}, {{c, c, 3, 3}}}, .pad = 1
#define CONV1(n, c, h, w)     OP_CONV, .inputs = {{{n, c, h, w}}, {{c, c, 1, 1}}}
#define DEPTHWISE(n, c, h, w) OP_CONV, .inputs = {{{n, c, h, w}}, {{c, 1, 3, 3}}}, .pad = 1
#define MAXPOOL(n, c, h, w)   OP_MAXPOOL, .inputs = {{{n, c, h, w}}}, .window = 3, .stride = 2
#define SOFTMAX(m, n)         OP_SOFTMAX, .inputs = {{{m, n}}}
#define SUM_LAST(m, n)        OP_SUM_LAST, .inputs = {{{m, n}}}
#define SUM_ALL(m, n)         OP_SUM_ALL, .inputs = {{{m, n}}}
#define TRANSPOSE(l, m, n)    OP_TRANSPOSE, .inputs = {{{l, m, n}}}, .perm = {2, 0, 1}
#define PAD(n, c, h, w)       OP_PAD, .inputs = {{{n, c, h, w}}}, .pad = 2
#define RESIZE(n, c, h, w)    OP_RESIZE, .inputs = {{{n, c, h, w}}}, .scale = 2

/* A variant's id is that of its original, a full stop, and a word. */
const Workload workloads[] = {
    {"add",                     GROUP_PEERS,   ADD(1024, 1024)},
    {"add.odd",                 GROUP_ODD,     ADD(1023, 1025)},
    {"add.tenfold",             GROUP_TENFOLD, ADD(10240, 1024)},
    {"add_broadcast",           GROUP_PEERS,   BIAS(8, 64, 56, 56)},
    {"add_broadcast.63",        GROUP_ODD,     BIAS(8, 63, 55, 57)},
    {"add_broadcast.67",        GROUP_ODD,     BIAS(8, 67, 55, 57)},
    {"add_broadcast.tenfold",   GROUP_TENFOLD, BIAS(80, 64, 56, 56)},
    {"chain",                   GROUP_PEERS,   CHAIN(1024, 1024)},
    {"chain.odd",               GROUP_ODD,     CHAIN(1023, 1025)},
    {"chain.tenfold",           GROUP_TENFOLD, CHAIN(10240, 1024)},
    {"matmul_512",              GROUP_PEERS,   MATMUL(512, 512, 512)},
    {"matmul_512.odd",          GROUP_ODD,     MATMUL(511, 513, 509)},
    {"matmul_512.tenfold",      GROUP_TENFOLD, MATMUL(1024, 1280, 1024)},
    {"matvec",                  GROUP_PEERS,   MATMUL(1, 1024, 1000)},
    {"matvec.odd",              GROUP_ODD,     MATMUL(1, 1023, 1001)},
    {"matvec.tenfold",          GROUP_TENFOLD, MATMUL(1, 2560, 4000)},
    {"conv3x3",                 GROUP_PEERS,   CONV3(1, 64, 56, 56)},
    {"conv3x3.63",              GROUP_ODD,     CONV3(1, 63, 55, 57)},
    {"conv3x3.67",              GROUP_ODD,     CONV3(1, 67, 55, 57)},
    {"conv3x3.tenfold",         GROUP_TENFOLD, CONV3(10, 64, 56, 56)},
    {"conv1x1",                 GROUP_PEERS,   CONV1(1, 128, 28, 28)},
    {"conv1x1.127",             GROUP_ODD,     CONV1(1, 127, 27, 29)},
    {"conv1x1.131",             GROUP_ODD,     CONV1(1, 131, 27, 29)},
    {"conv1x1.tenfold",         GROUP_TENFOLD, CONV1(1, 128, 56, 140)},
    {"depthwise3x3",            GROUP_PEERS,   DEPTHWISE(1, 128, 56, 56)},
    {"depthwise3x3.127",        GROUP_ODD,     DEPTHWISE(1, 127, 55, 57)},
    {"depthwise3x3.131",        GROUP_ODD,     DEPTHWISE(1, 131, 55, 57)},
    {"depthwise3x3.tenfold",    GROUP_TENFOLD, DEPTHWISE(1, 128, 112, 280)},
    {"maxpool3x3",              GROUP_PEERS,   MAXPOOL(1, 64, 112, 112)},
    {"maxpool3x3.63",           GROUP_ODD,     MAXPOOL(1, 63, 111, 113)},
    {"maxpool3x3.67",           GROUP_ODD,     MAXPOOL(1, 67, 111, 113)},
    {"maxpool3x3.tenfold",      GROUP_TENFOLD, MAXPOOL(10, 64, 112, 112)},
    {"softmax",                 GROUP_PEERS,   SOFTMAX(1024, 1000)},
    {"softmax.odd",             GROUP_ODD,     SOFTMAX(1023, 1001)},
    {"softmax.tenfold",         GROUP_TENFOLD, SOFTMAX(10240, 1000)},
    {"sum_last",                GROUP_PEERS,   SUM_LAST(1024, 1024)},
    {"sum_last.odd",            GROUP_ODD,     SUM_LAST(1023, 1025)},
    {"sum_last.tenfold",        GROUP_TENFOLD, SUM_LAST(1024, 10240)},
    {"sum_all",                 GROUP_PEERS,   SUM_ALL(1024, 1024)},
    {"sum_all.odd",             GROUP_ODD,     SUM_ALL(1023, 1025)},
    {"sum_all.tenfold",         GROUP_TENFOLD, SUM_ALL(10240, 1024)},
    {"transpose",               GROUP_PEERS,   TRANSPOSE(64, 128, 128)},
    {"transpose.odd",           GROUP_ODD,     TRANSPOSE(63, 127, 129)},
    {"transpose.tenfold",       GROUP_TENFOLD, TRANSPOSE(640, 128, 128)},
    {"pad",                     GROUP_PEERS,   PAD(1, 32, 128, 128)},
    {"pad.31",                  GROUP_ODD,     PAD(1, 31, 127, 129)},
    {"pad.35",                  GROUP_ODD,     PAD(1, 35, 127, 129)},
    {"pad.tenfold",             GROUP_TENFOLD, PAD(10, 32, 128, 128)},
    {"resize_bilinear",         GROUP_PEERS,   RESIZE(1, 16, 128, 128)},
    {"resize_bilinear.15",      GROUP_ODD,     RESIZE(1, 15, 127, 129)},
    {"resize_bilinear.19",      GROUP_ODD,     RESIZE(1, 19, 127, 129)},
    {"resize_bilinear.tenfold", GROUP_TENFOLD, RESIZE(1, 16, 256, 640)},
    {"indexed_matmul",          GROUP_KERNEL,  MATMUL(512, 512, 512), .source = INDEXED_MATMUL},
    {"arithmetic",              GROUP_KERNEL,  OP_ARITHMETIC, .inputs = {{{256, 256, 4}}},
                                               .source = ARITHMETIC, .layout = FK_LAYOUT_IMAGE},
};
/* clang-format on */

const size_t workload_count = sizeof workloads / sizeof *workloads;

fk_shape shape_of(const Dims *dims)
{
    fk_shape shape = {dims->size, 0};
    while (shape.rank < MAX_AXES && dims->size[shape.rank])
        shape.rank++;
    return shape;
}

size_t count_of(Dims dims)
{
    return fk_shape_count(shape_of(&dims));
}

size_t input_count(const Workload *workload)
{
    size_t count = 0;
    while (count < MAX_OPERANDS && workload->inputs[count].size[0])
        count++;
    return count;
}

/* Of an image, along its height or width. */
static int result_extent(const Workload *workload, int axis)
{
    int padded = workload->inputs[0].size[axis] + 2 * workload->pad;
    switch (workload->op) {
    case OP_CONV: return padded - workload->inputs[1].size[axis] + 1;
    case OP_MAXPOOL: return (padded - workload->window) / workload->stride + 1;
    case OP_RESIZE: return padded * workload->scale;
    default: return padded;
    }
}

Dims result_dims(const Workload *workload)
{
    const int *a = workload->inputs[0].size, *b = workload->inputs[1].size, *perm = workload->perm;
    switch (workload->op) {
    case OP_MATMUL: return (Dims){{a[0], b[1]}};
    case OP_SUM_LAST: return (Dims){{a[0]}};
    case OP_SUM_ALL: return (Dims){{0}};
    case OP_TRANSPOSE: return (Dims){{a[perm[0]], a[perm[1]], a[perm[2]]}};
    case OP_CONV:
    case OP_MAXPOOL:
    case OP_PAD:
    case OP_RESIZE:
        return (Dims){{a[0], workload->op == OP_CONV ? b[0] : a[1], result_extent(workload, 2),
                       result_extent(workload, 3)}};
    default: return workload->inputs[0];
    }
}

size_t bytes_moved(const Workload *workload)
{
    size_t count = count_of(result_dims(workload));
    for (size_t i = 0; i < input_count(workload); i++)
        count += count_of(workload->inputs[i]);
    return count * sizeof(float);
}

Workload copy_like(const Workload *workload)
{
    double texels = (double)bytes_moved(workload) / 2 / sizeof(float[4]);
    int side = (int)lround(sqrt(texels));
    return (Workload){.id = "copy",
                      .group = GROUP_KERNEL,
                      .op = OP_COPY,
                      .inputs = {{{side, side, 4}}},
                      .source = COPY,
                      .layout = FK_LAYOUT_IMAGE};
}

double useful_flops(const Workload *workload)
{
    const int *b = workload->inputs[1].size;
    double results = (double)count_of(result_dims(workload));
    switch (workload->op) {
    case OP_MATMUL: return 2 * results * b[0];
    case OP_CONV: return 2 * results * b[1] * b[2] * b[3];
    case OP_ARITHMETIC: return 2 * results * ARITHMETIC_CHAINS * ARITHMETIC_STEPS;
    default: return 0;
    }
}
