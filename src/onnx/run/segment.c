/* Making, keeping and running segments: see session.h. */
#include "graph/run/prepared.h"
#include "onnx/run/session.h"
#include "onnx/run/translate.h"

/* Exporters work sizes out in short lists. Anything longer is data, and stays on the device. */
enum { MOST_DECIDING_ELEMENTS = 2 * FK_MAX_RANK, MOST_KNOWN_ELEMENTS = 1024 };

/* A value from before the segment, with all that is taken for granted of it. */
typedef struct SegmentInput {
    const OnnxSymbol *symbol;
    fk_type type;
    Dims dims;
    fk_value *value;      /* an input of the graph; or else */
    const void *elements; /* those of the constant that stands for it */
} SegmentInput;

typedef struct SegmentOutput {
    const OnnxSymbol *symbol;
    fk_type type;
    fk_value *value; /* a result of the graph; or else */
    Datum *constant;
} SegmentOutput;

typedef struct SegmentMaking {
    OnnxSession *session;
    struct Segment *segment;
    const OnnxBlock *block;
    size_t first;
    bool is_on_host;
} SegmentMaking;

typedef struct Segment {
    struct Segment *next;
    Job job;
    SegmentMaking making;
    Translation translation;
    size_t end;
    fk_graph *graph; /* NULL if there is nothing to draw */
    VECTOR(SegmentInput) inputs;
    VECTOR(SegmentOutput) outputs;
    size_t described_in; /* the number of a run */
} Segment;

static void destroy(Segment *segment)
{
    fk_graph_destroy(segment->graph);
    for (size_t i = 0; i < segment->outputs.count; i++)
        fk_datum_release(segment->outputs.items[i].constant);
    fk_allocator allocator = segment->job.arena.allocator;
    fk_arena_free(&segment->job.arena);
    fk_release(&allocator, segment);
}

static void destroy_from(Segment **link)
{
    for (Segment *segment; (segment = *link);) {
        *link = segment->next;
        destroy(segment);
    }
}

void fk_forget_unfinished_segment(OnnxSession *session)
{
    destroy_from(&session->unfinished);
}

void fk_forget_segments(OnnxSession *session)
{
    fk_forget_unfinished_segment(session);
    for (size_t i = 0; session->segments && i < session->file->node_count; i++)
        destroy_from(&session->segments[i]);
}

/* Making ------------------------------------------------------------------------------------- */

/* Such as the largest int64, which a loop may carry for "no limit". No tensor could hold it. */
static bool is_wide(const Datum *datum)
{
    size_t count = fk_dims_count(&datum->dims);
    return datum->type == FK_TYPE_INT64 && datum->elements && count <= MOST_DECIDING_ELEMENTS &&
           fk_has_wide_number(datum->elements, count);
}

/* It saves reading back, later on, what is computed from a few integers that the host has. */
static bool is_worth_fixing(const OnnxSlot *slot, const OnnxSymbol *symbol)
{
    const Datum *datum = slot->datum;
    return slot->is_known || (symbol->decides && !slot->varies && datum->elements &&
                              fk_type_dtype(datum->type) == FK_INT32 &&
                              fk_dims_count(&datum->dims) <= MOST_DECIDING_ELEMENTS);
}

static fk_value *import(void *user, const OnnxSymbol *symbol, bool is_needed)
{
    const SegmentMaking *making = user;
    Segment *segment = making->segment;
    Job *job = &segment->job;
    const OnnxSlot *slot = fk_slot(making->session, symbol);
    Datum *datum = slot->datum;
    if (!datum || (symbol->weight && !slot->hides_weight))
        return NULL;

    SegmentInput input = {symbol, datum->type, .dims = datum->dims};
    fk_value_desc desc = {fk_dims_shape(&datum->dims), datum->type, .name = symbol->name};
    fk_value *value;
    if (is_needed || is_wide(datum) || is_worth_fixing(slot, symbol)) {
        desc.data = fk_datum_elements(datum, job->error);
        fk_insist(job, desc.data);
        input.elements = fk_job_copy(job, desc.data, fk_datum_size(datum));
        value = fk_graph_constant(segment->graph, &desc, job->error);
    } else {
        bool may_be_callers_bool = datum->type == FK_TYPE_BOOL && !symbol->maker;
        desc.type = may_be_callers_bool ? FK_TYPE_INT32 : desc.type;
        value = input.value = fk_graph_input(segment->graph, &desc, job->error);
        if (may_be_callers_bool)
            value = fk_graph_cast(segment->graph, value, FK_TYPE_BOOL, symbol->name, job->error);
    }
    fk_insist(job, value);
    PUSH(job, segment->inputs, input);
    return value;
}

/* Floats are all computed alike, so an output of the model is whichever it is declared as. */
static fk_type type_of(const OnnxSymbol *symbol, const fk_value *value)
{
    bool are_floats = symbol->output && fk_type_dtype(symbol->output->type) == FK_FLOAT32 &&
                      value->type == FK_TYPE_FLOAT32;
    return are_floats ? symbol->output->type : value->declared;
}

/* Whether it takes a draw. */
static bool export(const SegmentMaking *making, const OnnxSymbol *symbol)
{
    Segment *segment = making->segment;
    Translation *translation = &segment->translation;
    fk_value *value = fk_translated(translation, symbol);
    Job *job = &segment->job;
    PUSH(job, segment->outputs, ((SegmentOutput){symbol, .type = type_of(symbol, value)}));
    SegmentOutput *output = &segment->outputs.items[segment->outputs.count - 1];
    if (!making->is_on_host && !fk_is_wide(translation, value) &&
        (!fk_is_on_host(value) || fk_dims_count(&value->view.dims) > MOST_KNOWN_ELEMENTS)) {
        output->value = value;
        fk_insist(job, fk_graph_output(segment->graph, value, job->error));
        return true;
    }
    output->constant =
        fk_datum_blank(making->session->shelf.device, output->type, value->view.dims, job->error);
    fk_insist(job, output->constant && fk_constant_read(value, output->type,
                                                        output->constant->elements, job->error));
    return false;
}

/* If it is postponed between two nodes, it goes on from there. */
static void translate(SegmentMaking *making)
{
    OnnxSession *session = making->session;
    Segment *segment = making->segment;
    Job *job = &segment->job;
    Gpu *gpu = &session->shelf.device->gpu;
    if (!segment->graph) {
        segment->graph = fk_graph_create(session->shelf.device, &session->graph, job->error);
        fk_insist(job, segment->graph);
        fk_on_device(segment->graph)->shelf = &session->shelf;
        segment->translation =
            (Translation){job, segment->graph, import, making, .fixes_all = making->is_on_host};
        segment->end = making->first;
    }
    size_t limit = making->is_on_host ? making->first + 1 : making->block->nodes.count;
    while (segment->end < limit && fk_translate(&segment->translation, making->block, segment->end,
                                                segment->end + 1) > segment->end)
        if (++segment->end < limit && gpu->may_postpone)
            fk_insist(job, fk_postpone(gpu, WAIT_TURN, job->error));
}

static void make(void *argument)
{
    SegmentMaking *making = argument;
    OnnxSession *session = making->session;
    Segment *segment = making->segment;
    Job *job = &segment->job;
    translate(making);
    OnnxNode *const *nodes = making->block->nodes.items;
    bool draws = false;
    for (size_t i = making->first; i < segment->end; i++) {
        for (size_t k = 0; k < nodes[i]->outputs.count; k++) {
            const OnnxSymbol *symbol = nodes[i]->outputs.items[k];
            if (symbol && symbol->needed_until > segment->end)
                draws |= export(making, symbol);
        }
    }
    if (draws && !session->shelf.device->gpu.may_postpone) {
        fk_insist(job, fk_graph_prepare(segment->graph, job->error));
    } else if (!draws) {
        fk_graph_destroy(segment->graph);
        segment->graph = NULL;
    }
}

static Segment *allocate(SegmentMaking making, fk_error *error)
{
    const fk_allocator *allocator = &making.session->shelf.device->gpu.allocator;
    Segment *segment = making.segment = fk_allocate_zeroed(allocator, 1, sizeof *segment, error);
    if (!segment)
        return NULL;
    segment->job = (Job){.arena = {.allocator = *allocator, .is_small = true}};
    segment->making = making;
    return segment;
}

static Segment *create(SegmentMaking making, fk_error *error)
{
    OnnxSession *session = making.session;
    Segment *segment = session->unfinished ? session->unfinished : allocate(making, error);
    session->unfinished = NULL;
    if (!segment)
        return NULL;
    segment->job.error = error;
    if (fk_job_run(&segment->job, make, &segment->making))
        return segment;
    if (session->shelf.device->gpu.postponed == WAIT_TURN)
        session->unfinished = segment;
    else
        destroy(segment);
    return NULL;
}

/* Finding ------------------------------------------------------------------------------------ */

/* Also false if an input cannot be read back. */
static bool serves(const OnnxSession *session, const Segment *segment, fk_error *error)
{
    for (size_t i = 0; i < segment->inputs.count; i++) {
        const SegmentInput *input = &segment->inputs.items[i];
        OnnxSlot *slot = fk_slot(session, input->symbol);
        Datum *datum = slot->datum;
        if (!datum || datum->type != input->type || !fk_dims_equal(&datum->dims, &input->dims))
            return false;
        if (!input->elements && is_wide(datum))
            return false;
        if (!input->elements)
            continue;
        const void *elements = fk_datum_elements(datum, error);
        if (!elements || memcmp(elements, input->elements, fk_datum_size(datum)) != 0) {
            slot->varies |= elements != NULL;
            return false;
        }
    }
    return true;
}

/* The oldest makes way only once the new one has borrowed the constants that they share. */
static Segment *provide(OnnxSession *session, const OnnxBlock *block, size_t first, fk_error *error)
{
    Segment **list = &session->segments[block->nodes.items[first]->number], **link = list;
    while (*link && !fk_has_failed(error) && !serves(session, *link, error))
        link = &(*link)->next;
    if (fk_has_failed(error))
        return NULL;
    Segment *segment = *link;
    if (segment) {
        *link = segment->next;
    } else {
        session->loop_steps += session->loop_depth ? LOOP_STEPS_A_PLAN : 0;
        segment = create((SegmentMaking){session, .block = block, .first = first}, error);
    }
    if (!segment)
        return NULL;
    segment->next = *list;
    *list = segment;
    link = list;
    for (int kept = 0; *link && kept < session->most_plans; kept++)
        link = &(*link)->next;
    destroy_from(link);
    return segment;
}

/* Running ------------------------------------------------------------------------------------ */

static bool bind_inputs(const OnnxSession *session, const Segment *segment, fk_error *error)
{
    for (size_t i = 0; segment->graph && i < segment->inputs.count; i++) {
        const SegmentInput *input = &segment->inputs.items[i];
        Datum *datum = fk_slot(session, input->symbol)->datum;
        if (!input->value)
            continue;
        if ((!datum->tensor &&
             !fk_datum_upload(datum, fk_graph_new_tensor(segment->graph, input->value, error),
                              error)) ||
            !fk_graph_bind(segment->graph, input->value, datum->tensor, error)) {
            fk_error_label(error, input->symbol->name);
            return false;
        }
    }
    return true;
}

/* Each run has tensors of its own, from the device's pool, so an output can be the next's input. */
static Datum *bind_output(const OnnxSession *session, const Segment *segment,
                          const SegmentOutput *output, fk_error *error)
{
    Datum *datum =
        fk_datum_new(session->shelf.device, output->type, output->value->view.dims, error);
    if (datum)
        datum->tensor = fk_graph_new_tensor(segment->graph, output->value, error);
    if (datum && datum->tensor &&
        fk_graph_bind(segment->graph, output->value, datum->tensor, error))
        return datum;
    fk_datum_release(datum);
    return NULL;
}

static bool fill_outputs(OnnxSession *session, const Segment *segment, bool are_known,
                         fk_error *error)
{
    for (size_t i = 0; i < segment->outputs.count; i++) {
        const SegmentOutput *output = &segment->outputs.items[i];
        Datum *datum = output->constant ? fk_datum_hold(output->constant)
                                        : bind_output(session, segment, output, error);
        if (!fk_slot_fill(session, output->symbol, datum, are_known && output->constant))
            return false;
    }
    return true;
}

static bool describe(OnnxSession *session, Segment *segment, fk_error *error)
{
    if (!session->plan_desc || segment->described_in == session->run)
        return true;
    segment->described_in = session->run;
    const char *plan = fk_graph_plan(segment->graph, session->plan_desc, error);
    if (plan && session->plan.size)
        fk_text_append(&session->plan, "\n", 1);
    if (plan)
        fk_text_append(&session->plan, plan, strlen(plan));
    return !fk_has_failed(error);
}

bool fk_run_segment(OnnxSession *session, const OnnxBlock *block, size_t *place, fk_error *error)
{
    Segment *segment = provide(session, block, *place, error);
    if (!segment || (segment->graph && !fk_graph_prepare_or_postpone(segment->graph, error)) ||
        !bind_inputs(session, segment, error) || !fill_outputs(session, segment, true, error))
        return false;
    *place = segment->end;
    return !segment->graph ||
           (describe(session, segment, error) && fk_graph_run(segment->graph, error));
}

/* The operator computes on the host as it is added to a graph, which serves for this one run. */
bool fk_run_on_host(OnnxSession *session, const OnnxBlock *block, size_t place, fk_error *error)
{
    Segment *segment =
        create((SegmentMaking){session, .block = block, .first = place, .is_on_host = true}, error);
    if (!segment)
        return false;
    bool is_filled = fill_outputs(session, segment, false, error);
    destroy(segment);
    return is_filled;
}
