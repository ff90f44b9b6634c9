/* Prints tensors as NumPy does: nested brackets, aligned columns, and only the edges of a large
 * one. What is printed in full reads back as a literal, to the bit. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "layout/layout.h"

enum { MOST_IN_FULL = 1000, EDGE_ITEMS = 3, LINE_WIDTH = 80, NUMBER_BYTES = 32 };

typedef struct Printer {
    const HostTensor *tensor;
    int width; /* of the widest number that is shown */
} Printer;

/* With the fewest digits that read back as the same float, but never a zero for a digit left out.
 */
static void format_float(char text[NUMBER_BYTES], float value)
{
    if (!isfinite(value)) {
        snprintf(text, NUMBER_BYTES, "%s", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    int digits = 0;
    do
        snprintf(text, NUMBER_BYTES, "%.*e", digits++, (double)value);
    while (digits < FLT_DECIMAL_DIG && strtof(text, NULL) != value);

    long exponent = strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < FLT_DECIMAL_DIG)
        snprintf(text, NUMBER_BYTES, "%.*g", digits > exponent ? digits : (int)exponent + 1,
                 (double)value);
}

static void format_element(char text[NUMBER_BYTES], const HostTensor *tensor, size_t offset)
{
    if (tensor->dtype == FK_INT32)
        snprintf(text, NUMBER_BYTES, "%ld", (long)tensor->ints[offset]);
    else
        format_float(text, tensor->floats[offset]);
}

/* The next index to show along an axis. */
static int next_index(const HostTensor *tensor, int axis, int index)
{
    int size = tensor->dims[axis];
    bool skips = tensor->count > MOST_IN_FULL && size > 2 * EDGE_ITEMS && index + 1 == EDGE_ITEMS;
    return skips ? size - EDGE_ITEMS : index + 1;
}

/* `offset` counts the sub-tensors that start at `axis`, here and below. */
static void measure(Printer *printer, int axis, size_t offset)
{
    const HostTensor *tensor = printer->tensor;
    if (axis == tensor->rank) {
        char text[NUMBER_BYTES];
        format_element(text, tensor, offset);
        if ((int)strlen(text) > printer->width)
            printer->width = (int)strlen(text);
        return;
    }
    for (int i = 0; i < tensor->dims[axis]; i = next_index(tensor, axis, i))
        measure(printer, axis + 1, offset * (size_t)tensor->dims[axis] + (size_t)i);
}

/* Goes before the item that is shown at `position`. */
static void print_separator(const Printer *printer, int axis, int position)
{
    int rank = printer->tensor->rank;
    int items_a_line = (LINE_WIDTH - 2 * rank) / (printer->width + 2);
    int line_breaks = axis < rank - 1 ? rank - 1 - axis : position % items_a_line == 0;
    putchar(',');
    for (int i = 0; i < line_breaks; i++)
        putchar('\n');
    printf("%*s", line_breaks ? axis + 1 : 1, "");
}

static void print_axis(const Printer *printer, int axis, size_t offset)
{
    const HostTensor *tensor = printer->tensor;
    if (axis == tensor->rank) {
        char text[NUMBER_BYTES];
        format_element(text, tensor, offset);
        printf("%*s", printer->width, text);
        return;
    }
    putchar('[');
    for (int i = 0, position = 0; i < tensor->dims[axis]; position++) {
        if (position)
            print_separator(printer, axis, position);
        print_axis(printer, axis + 1, offset * (size_t)tensor->dims[axis] + (size_t)i);
        int next = next_index(tensor, axis, i);
        if (next != i + 1) {
            print_separator(printer, axis, ++position);
            fputs("...", stdout);
        }
        i = next;
    }
    putchar(']');
}

void host_tensor_print(const HostTensor *tensor, const char *name)
{
    printf("%s: %s %s\n", name, fk_dtype_name(tensor->dtype),
           fk_shape_text(host_tensor_shape(tensor)).text);
    if (tensor->count == 0) {
        puts("[]");
        return;
    }
    Printer printer = {tensor, 0};
    measure(&printer, 0, 0);
    print_axis(&printer, 0, 0);
    putchar('\n');
}
