/* Running a kernel of any form in each way that a user can, against a result from the CPU:
 *
 *     FOR_EACH_CASE (number, 4) {
 *         Host *a = whole_numbers(FK_TYPE_FLOAT32, DIMS(5, 7), 9);
 *         EXPECT_FORM(.source = "@reduce(add) float process() { return A(); }", .inputs = {a},
 *                     .outputs = {sum_of(a)});
 *     }
 *
 * A case runs three times, each on another target: into new tensors, into existing ones, and in a
 * graph between other nodes. Layouts, storages, views and options are drawn from the case's seed.
 */
#ifndef FK_TESTS_SUPPORT_FORMS_H
#define FK_TESTS_SUPPORT_FORMS_H

#include "support/operators.h"

enum { MAX_FORM_ITEMS = 3 };

typedef struct FormCase {
    const char *source;
    Host *inputs[MAX_FORM_ITEMS]; /* A, B and C */
    const Dims *shape;            /* that the caller gives */
    Setting setting;
    fk_limits limits;
    bool keeps_auto; /* A layout would change what the kernel means. */

    /* Compared exactly. In ints, an infinity stands for the device's least or greatest. */
    Host *outputs[MAX_FORM_ITEMS];
    Failure error;      /* instead of their values */
    bool is_fused;      /* It runs only in a graph, where making its inputs must add no draw. */
    size_t least_draws; /* of one run */
} FormCase;

#define EXPECT_FORM(...) expect_form(&(FormCase){__VA_ARGS__}, HERE)
void expect_form(const FormCase *test, Caller caller);

/* From -largest to largest. Every device adds and multiplies small ones exactly. */
Host *whole_numbers(fk_type type, Dims dims, int largest);

#define AT(host, ...) ((host)->values[offset_at((host)->dims, (const int[]){__VA_ARGS__})])

typedef enum Edge { CLAMPED, WRAPPED, ZEROED } Edge;

/* The element at any indices, as A_clamp, A_wrap or A_zero has it. */
double beyond_edges(const Host *host, Edge edge, const int *indices);

/* GLSL's name for so many of them, such as "float" or "ivec3". */
const char *glsl_type(fk_type type, int width);

/* With a last axis for a vector, if the width is above 1. */
Dims with_width(Dims dims, int width);

#endif
