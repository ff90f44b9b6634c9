/* The table of operators, and the calls that look one up by its type. */
#include <ctype.h>
#include <stdlib.h>

#include "ops/families.h"

enum { MAX_OPERATORS = 512 };

typedef struct OpRows {
    const OpRow *items[MAX_OPERATORS];
    size_t count;
} OpRows;

static void list_rows(OpRows *rows)
{
    static const OpRow *const families[] = {
        fk_attention_ops, fk_bitwise_ops,       fk_classification_ops, fk_convolution_ops,
        fk_copy_ops,      fk_einsum_ops,        fk_elementwise_ops,    fk_matmul_ops,
        fk_microsoft_ops, fk_normalization_ops, fk_pooling_ops,        fk_quantisation_ops,
        fk_recurrent_ops, fk_reduction_ops,     fk_region_ops,         fk_sampling_ops,
        fk_scatter_ops,   fk_selection_ops,     fk_shape_ops,          fk_signal_ops,
        fk_view_ops};
    rows->count = 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const OpRow *row = families[i]; row->type && rows->count < MAX_OPERATORS; row++)
            rows->items[rows->count++] = row;
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp((*(const OpRow *const *)a)->type, (*(const OpRow *const *)b)->type);
}

static const OpRow *row_named(const OpRows *rows, const char *type)
{
    for (size_t i = 0; i < rows->count; i++)
        if (strcmp(rows->items[i]->type, type) == 0)
            return rows->items[i];
    return NULL;
}

static fk_op_info info_of(const OpRow *row)
{
    return (fk_op_info){row->type, row->first_opset, LATEST_OPSET, row->constant_inputs, row->note};
}

bool fk_op_get_info(size_t index, fk_op_info *info)
{
    OpRows rows;
    list_rows(&rows);
    if (index >= rows.count || !info)
        return false;
    qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);
    *info = info_of(rows.items[index]);
    return true;
}

bool fk_op_find_info(const char *type, fk_op_info *info)
{
    OpRows rows;
    list_rows(&rows);
    const OpRow *row = type && info ? row_named(&rows, type) : NULL;
    if (row)
        *info = info_of(row);
    return row != NULL;
}

/* Whether they differ only in case, and by one letter added, dropped or changed. */
static bool is_near(const char *a, const char *b)
{
    size_t a_left = strlen(a), b_left = strlen(b);
    for (; a_left && b_left && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++, b++) {
        a_left--;
        b_left--;
    }
    while (a_left && b_left &&
           tolower((unsigned char)a[a_left - 1]) == tolower((unsigned char)b[b_left - 1])) {
        a_left--;
        b_left--;
    }
    return a_left <= 1 && b_left <= 1;
}

static const OpRow *find_row(Op *op, const char *type)
{
    OpRows rows;
    list_rows(&rows);
    const OpRow *row = row_named(&rows, type);
    if (row)
        return row;

    Text near = {.job = op->job};
    for (size_t i = 0; i < rows.count; i++)
        if (is_near(rows.items[i]->type, type))
            fk_putf(&near, "%s%s", near.size ? " or " : "; did you mean ", rows.items[i]->type);
    fk_put(&near, near.size ? "?" : "");
    fk_op_fail(op, FK_ERROR_UNSUPPORTED, "there is no such operator%s", fk_text_string(&near));
}

bool fk_graph_op_many(fk_graph *graph, const fk_op_desc *desc, fk_value **outputs, size_t count,
                      fk_error *error)
{
    return fk_graph_add_operator(graph, find_row, desc, outputs, count, error);
}

fk_value *fk_graph_op(fk_graph *graph, const fk_op_desc *desc, fk_error *error)
{
    fk_value *output = NULL;
    fk_graph_op_many(graph, desc, &output, 1, error);
    return output;
}
