/* All that a node can ask of the plan, beyond computing its kernel. Zeroed, it asks nothing: the
 * plan then chooses how each tensor lies and how it is stored.
 *
 * An operator's kernel has no other privilege. Its name in messages and its freedom from checks are
 * those that any kernel can have, through its source. */
#ifndef FK_GRAPH_BUILD_HINTS_H
#define FK_GRAPH_BUILD_HINTS_H

#include <fragkit/layout.h>

/* (bytes - zero_point) * scale */
typedef struct Dequantising {
    float zero_point, scale;
    struct fk_value *scales; /* instead of `scale`, shaped to broadcast; or NULL */
} Dequantising;

typedef struct Hints {
    /* The output is a partial result, which keeps full precision whatever the graph's storage. The
     * graph sets it for each value that an operator both computes and reads. */
    bool is_partial;

    /* The kernel computes a fragment's elements at once (codegen/blocks.c), and its output lies so:
     * in quads along an axis, with a layer for each row of a block. See fk_layout_quads. The plan
     * may take fewer rows, so the kernel must follow its LAYERS. */
    fk_layout blocks;

    /* For each input, the axis along which the kernel reads it by quads, or -1; NULL for none. The
     * input is laid out so if that is still open, and else copied. */
    const int *input_quad_axes;

    /* The kernel computes just this from its first input, so that other operators' kernels can do
     * it as they read: see dequantising.h. NULL for any other. */
    const Dequantising *dequantising;

    /* The kernel has parts that change nothing unless they are needed, and defines PARTS_IN_USE as
     * a set of them. The plan gives it all that any node of the same `kin` needs, so that they can
     * share a program. A kin of 0 is none. */
    unsigned kin, needed_parts;

    /* Its kin have one text if their first inputs lie in a general layout. */
    bool takes_general_layout;

    /* The kernel only puts its inputs one after another along this axis, so the plan may have them
     * drawn there instead. NULL for any other. */
    const int *joined_axis;

    /* Its code is long, and would be slow to compile for each element of a block. */
    bool is_lengthy;

    /* Unrolled, its steps would hold more than the device has registers for. */
    bool keeps_loops;
} Hints;

enum { MAX_KIN = 48 };

#endif
