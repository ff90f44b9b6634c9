#include "selftest/exam.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct Possession {
    void *thing;
    void (*destroy)(void *thing);
    Possession *earlier;
};

void exam_take(Exam *exam, const ExamCheck *check)
{
    if (!setjmp(exam->end)) {
        check->run(exam, check->variant);
        exam_end_on_error(exam);
    }
    exam_release(exam);
}

void exam_end(Exam *exam, Grade grade, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(exam->remark, sizeof exam->remark, format, arguments);
    va_end(arguments);
    exam->grade = grade;
    longjmp(exam->end, 1);
}

void exam_remark(Exam *exam, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(exam->remark, sizeof exam->remark, format, arguments);
    va_end(arguments);
}

/* Any other error blames the kernel or its data, which are sound, and so is a wrong answer. */
static bool is_refusal(fk_status status)
{
    return status == FK_ERROR_COMPILE || status == FK_ERROR_UNSUPPORTED ||
           status == FK_ERROR_LIMIT || status == FK_ERROR_DEVICE || status == FK_ERROR_MEMORY ||
           status == FK_ERROR_DEVICE_MEMORY || status == FK_ERROR_CONTEXT_LOST;
}

void exam_end_on_error(Exam *exam)
{
    if (exam->error.status)
        exam_end(exam, is_refusal(exam->error.status) ? GRADE_REFUSED : GRADE_FAILED, "%s",
                 exam->error.message);
}

/* Possessions -------------------------------------------------------------------------------- */

static void *own(Exam *exam, void *thing, void (*destroy)(void *))
{
    Possession *possession = thing ? malloc(sizeof *possession) : NULL;
    if (!possession) {
        destroy(thing);
        exam_end_on_error(exam);
        exam_end(exam, GRADE_REFUSED, "out of memory");
    }
    *possession = (Possession){thing, destroy, exam->possessions};
    exam->possessions = possession;
    return thing;
}

static void destroy_tensor(void *tensor)
{
    fk_tensor_destroy(tensor);
}

static void destroy_kernel(void *kernel)
{
    fk_kernel_destroy(kernel);
}

static void destroy_graph(void *graph)
{
    fk_graph_destroy(graph);
}

fk_tensor *exam_own_tensor(Exam *exam, fk_tensor *tensor)
{
    return own(exam, tensor, destroy_tensor);
}

fk_kernel *exam_own_kernel(Exam *exam, fk_kernel *kernel)
{
    return own(exam, kernel, destroy_kernel);
}

fk_graph *exam_own_graph(Exam *exam, fk_graph *graph)
{
    return own(exam, graph, destroy_graph);
}

void *exam_memory(Exam *exam, size_t count, size_t size)
{
    return own(exam, calloc(count, size), free);
}

void exam_release(Exam *exam)
{
    while (exam->possessions) {
        Possession *last = exam->possessions;
        exam->possessions = last->earlier;
        last->destroy(last->thing);
        free(last);
    }
}

/* Inputs and the device ---------------------------------------------------------------------- */

/* The generator is our own so that every machine checks the same numbers. */
double exam_random(Exam *exam, double least, double most)
{
    exam->random = exam->random * 1664525u + 1013904223u;
    uint32_t bits = (exam->random ^ exam->random >> 16) * 2654435761u;
    return least + floor(bits * 0x1p-32 * (most - least + 1));
}

double largest_int(const Exam *exam)
{
    return ldexp(1, exam->info->limits.int_bits) - 1;
}

/* At one value a texel, with as much again for padding. */
bool has_room_for(const Exam *exam, double elements)
{
    double side = exam->info->limits.texture_size;
    return 2 * elements <= fmin(side * side, largest_int(exam));
}

void require_nan(Exam *exam)
{
    if (!exam->info->nan)
        exam_end(exam, GRADE_SKIPPED, "the device has no NaN");
}

/* GLSL promises them from ES 3.00 on. Before that, NaN is the only sign of IEEE arithmetic. */
void require_infinities(Exam *exam)
{
    if (exam->info->target == FK_TARGET_ES100)
        require_nan(exam);
}

void require_storage(Exam *exam, fk_storage storage)
{
    if (storage == FK_STORAGE_F32 && exam->info->limits.no_float_textures)
        exam_end(exam, GRADE_SKIPPED, "no float textures");
    if (storage == FK_STORAGE_F16 && !exam->info->half_floats)
        exam_end(exam, GRADE_SKIPPED, "no half floats");
}
