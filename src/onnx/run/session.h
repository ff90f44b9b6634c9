/* Running a model.
 *
 * Nodes are added to a graph for as long as shapes and constants say how: that is a segment, and
 * most models are one. It ends at a node that needs a computed value on the host, such as the
 * condition of an If. A segment records what it took for granted of the values before it, and
 * serves again whenever that holds. Between segments, the session does what only the host can. */
#ifndef FK_ONNX_RUN_SESSION_H
#define FK_ONNX_RUN_SESSION_H

#include "graph/run/shelf.h"
#include "onnx/file/file.h"
#include "onnx/run/datum.h"

/* What a session knows of a symbol. */
typedef struct OnnxSlot {
    Datum *datum;
    bool is_known;     /* It follows from shapes and constants, so a segment takes it as one. */
    bool varies;       /* It has been seen with other elements, so none does unless it must. */
    bool hides_weight; /* The caller has set an input that has a default. */
} OnnxSlot;

typedef struct OnnxSession {
    const OnnxFile *file;
    Shelf shelf; /* It has the device. */
    fk_graph_desc graph;
    int most_plans, most_loop_steps;
    OnnxSlot *slots;           /* by a symbol's number */
    struct Segment **segments; /* by the number of their first node; the latest first */

    /* Of the run that is under way. */
    size_t run;
    int loop_depth;
    int64_t loop_steps;
    const fk_plan_desc *plan_desc; /* if its passes are to be described */
    Text plan;
    /* If it has been postponed: where it goes on in each block, from the innermost. */
    size_t places[MAX_MODEL_DEPTH + 1];
    int place_count;
    struct Segment *unfinished; /* that it was making */
} OnnxSession;

/* slots.c */

static inline OnnxSlot *fk_slot(const OnnxSession *session, const OnnxSymbol *symbol)
{
    return &session->slots[symbol->number];
}

/* Takes over a hold of the datum. False if that is NULL, as after a failure. */
bool fk_slot_fill(OnnxSession *session, const OnnxSymbol *symbol, Datum *datum, bool is_known);

/* That of its slot, which is made if it is a weight. */
Datum *fk_slot_datum(OnnxSession *session, const OnnxSymbol *symbol, fk_error *error);

/* Drops what the block's nodes have made. */
void fk_slots_clear(OnnxSession *session, const OnnxBlock *block);

/* segment.c */

/* What making a plan counts as among the steps of a loop. */
enum { LOOP_STEPS_A_PLAN = 50 };

/* Runs the segment that starts at `*place`, and moves that to its end. It is empty if the node
 * there needs the host. */
bool fk_run_segment(OnnxSession *session, const OnnxBlock *block, size_t *place, fk_error *error);

/* For a node of the kind ONNX_ON_HOST. */
bool fk_run_on_host(OnnxSession *session, const OnnxBlock *block, size_t place, fk_error *error);

void fk_forget_segments(OnnxSession *session);
void fk_forget_unfinished_segment(OnnxSession *session);

/* stack.c */

/* What the iterations of a loop give for one output. Zeroed, it is empty. */
typedef struct OnnxStack {
    Datum **layers;
    size_t count, capacity;
} OnnxStack;

/* Keeps only the elements. */
bool fk_stack_push(OnnxStack *stack, Datum *layer, fk_error *error);

/* An empty stack has only what `declared` says of a layer. */
Datum *fk_stack_join(const OnnxStack *stack, fk_device *device, const fk_model_port *declared,
                     Stacking stacking, fk_error *error);
void fk_stack_free(OnnxStack *stack, fk_device *device);

/* control.c */

/* Its inputs are in their slots, and its outputs are left in theirs. */
bool fk_run_block(OnnxSession *session, const OnnxBlock *block, fk_error *error);

#endif
