/* Non-maximum suppression, on the host. */
#ifndef FK_OPS_PLACES_SUPPRESSION_H
#define FK_OPS_PLACES_SUPPRESSION_H

#include "graph/build/op.h"

typedef struct Detections {
    int batches, classes, count; /* none of them 0 */
    const float *boxes;          /* [batches, count, 4] */
    const float *scores;         /* [batches, classes, count] */
    bool are_centred;            /* A box is a centre and a size, instead of two corners. */
    int64_t most_a_class;
    float most_overlap;         /* as intersection over union */
    const float *score_to_pass; /* may be NULL */
} Detections;

/* The batch, the class and the number of each box that is kept. Within a class the best comes
 * first, and of equal scores the lower number. */
Ints fk_op_suppress(Op *op, const Detections *detections);

#endif
