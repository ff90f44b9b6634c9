/* Block kernels, the form of the tuned operators. In place of process, such a kernel defines
 *
 *     void fk_block1(int idx[RANK], out vec4 block[ROWS])
 *
 * which computes many elements at once, from the one at `idx` on: four along the axis that its name
 * ends in, for each of ROWS consecutive indices of the second last axis. Blocks start at multiples
 * of their sizes, and what they compute beyond the end of an axis is dropped.
 *
 * It reads an input by its indices, or four elements at a time as `fk_quad2_A(i, j, k)`, where
 * the index on the named axis counts quads. Lanes beyond the end of that axis are zero. A block
 * that overhangs has to read quads out of range, so that is no fault: their values are unspecified,
 * or clamped in safe mode.
 *
 * It is right in every layout and storage, fuses like any kernel, and is checked like one, with a
 * fault reported at the block's first element. But it is fast only where a fragment holds one
 * block, as in `fk_layout_quads(axis, rows)`. Elsewhere each element computes its whole block. */
#ifndef FK_LINK_BLOCK_H
#define FK_LINK_BLOCK_H

typedef struct BlockShape {
    int axis; /* of the quads */
    int rows; /* up to MAX_LAYERS; only 1 if the quads run along the second last axis */
} BlockShape;

#endif
