#include "selftest/arrays.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef union RawElement {
    float real;
    int32_t whole;
} RawElement;

HostArray array_of_zeros(Exam *exam, fk_spec spec)
{
    int *dims = exam_memory(exam, FK_MAX_RANK, sizeof *dims);
    spec.shape.dims = memcpy(dims, spec.shape.dims, (size_t)spec.shape.rank * sizeof *dims);
    size_t count = fk_shape_count(spec.shape);
    return (HostArray){spec, exam_memory(exam, count, sizeof(double)), (int)count};
}

HostArray array_at_random(Exam *exam, fk_spec spec, double least, double most)
{
    HostArray array = array_of_zeros(exam, spec);
    for (int i = 0; i < array.count; i++)
        array.values[i] = exam_random(exam, least, most);
    return array;
}

void array_scale(HostArray array, double factor)
{
    for (int i = 0; i < array.count; i++)
        array.values[i] *= factor;
}

void array_begin_with(HostArray array, const double *values, size_t count)
{
    memcpy(array.values, values, count * sizeof *values);
}

/* Moving ------------------------------------------------------------------------------------- */

void *array_elements(Exam *exam, HostArray array)
{
    RawElement *elements = exam_memory(exam, (size_t)array.count, ELEMENT_BYTES);
    for (int i = 0; i < array.count; i++) {
        if (array.spec.dtype == FK_INT32)
            elements[i].whole = (int32_t)array.values[i];
        else
            elements[i].real = (float)array.values[i];
    }
    return elements;
}

fk_tensor *array_upload(Exam *exam, HostArray array)
{
    fk_tensor_desc desc = {.shape = array.spec.shape,
                           .dtype = array.spec.dtype,
                           .data = array_elements(exam, array),
                           .layout = array.spec.layout,
                           .storage = array.spec.storage,
                           .width = array.spec.width,
                           .height = array.spec.height};
    return exam_own_tensor(exam, fk_tensor_create(exam->device, &desc, &exam->error));
}

void array_write(Exam *exam, HostArray array, fk_tensor *tensor)
{
    fk_tensor_write(tensor, array_elements(exam, array), (size_t)array.count * ELEMENT_BYTES,
                    &exam->error);
    exam_end_on_error(exam);
}

HostArray array_read(Exam *exam, fk_tensor *tensor)
{
    exam_end_on_error(exam);
    HostArray array = array_of_zeros(exam, *fk_tensor_spec(tensor));
    RawElement *elements = exam_memory(exam, (size_t)array.count, ELEMENT_BYTES);
    fk_tensor_read(tensor, elements, (size_t)array.count * ELEMENT_BYTES, &exam->error);
    exam_end_on_error(exam);
    for (int i = 0; i < array.count; i++)
        array.values[i] =
            array.spec.dtype == FK_INT32 ? (double)elements[i].whole : (double)elements[i].real;
    return array;
}

/* Comparing ---------------------------------------------------------------------------------- */

typedef struct Spelling {
    char text[16 * FK_MAX_RANK];
} Spelling;

static Spelling spell_list(const int *numbers, int count)
{
    Spelling list = {""};
    for (int i = 0, length = 0; i < count; i++)
        length += snprintf(list.text + length, sizeof list.text - (size_t)length, "%s%d",
                           i ? ", " : "", numbers[i]);
    return list;
}

static Spelling spell_position(fk_shape shape, int offset)
{
    int indices[FK_MAX_RANK];
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        indices[axis] = offset % shape.dims[axis];
        offset /= shape.dims[axis];
    }
    return spell_list(indices, shape.rank);
}

static bool is_within(double found, double expected, ErrorBound bound)
{
    if (!isfinite(expected))
        return isnan(expected) ? isnan(found) : found == expected;
    return fabs(found - expected) <= bound.absolute + bound.relative * fabs(expected);
}

void expect_element(Exam *exam, HostArray found, int offset, double expected, ErrorBound bound)
{
    if (is_within(found.values[offset], expected, bound))
        return;
    const fk_spec *spec = &found.spec;
    const char *layout = spec->layout < FK_LAYOUT_INTERNAL ? fk_layout_name(spec->layout) : "quads";
    exam_end(exam, GRADE_FAILED,
             "element [%s]: expected %.10g, found %.10g\nin %s [%s], %s, %s, %dx%d texels",
             spell_position(spec->shape, offset).text, expected, found.values[offset],
             fk_dtype_name(spec->dtype), spell_list(spec->shape.dims, spec->shape.rank).text,
             layout, fk_storage_name(spec->storage), spec->width, spec->height);
}

void expect_tensor(Exam *exam, fk_tensor *tensor, HostArray expected, ErrorBound bound)
{
    HostArray found = array_read(exam, tensor);
    if (found.count != expected.count)
        exam_end(exam, GRADE_FAILED, "expected %d elements, found %d", expected.count, found.count);
    for (int i = 0; i < found.count; i++)
        expect_element(exam, found, i, expected.values[i], bound);
}
