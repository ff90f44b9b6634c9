/* Arithmetic on strided views. */
#ifndef FK_GRAPH_BUILD_STRIDES_H
#define FK_GRAPH_BUILD_STRIDES_H

#include "graph/build/op.h"

/* As fk_view, by value. An axis of size 1 has stride 0. */
typedef struct View {
    Dims dims;
    int offset;
    int strides[FK_MAX_RANK];
} View;

View fk_view_row_major(Dims dims);

/* `outer` counts in the row-major elements of `inner`, and neither is empty. False if it finds no
 * strides that describe the two together. */
bool fk_view_compose(const View *inner, const View *outer, View *result);

#endif
