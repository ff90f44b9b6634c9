/* The built-in provider: which routine a name stands for, made once when it is first called.
 *
 * An input may have any name, even that of a local or a built-in function that our text uses. So
 * our text refers to inputs by number, as fk_sampler_0 and fk_read_0. */
#include "codegen/provide.h"

#include <stdlib.h>

#include "layout/layout.h"

/* The arguments that pick between routines of one name. */
typedef enum Form { ANY_FORM, INDEX_ARRAY, NO_INDICES, COORDINATES } Form;

enum {
    CAPITALISES = 1 << 0, /* the input's first letter */
    TEXEL_LEVEL = 1 << 1,
    CAN_FAULT = 1 << 2, /* it reads at indices of the caller's choosing */
    HAS_SIZES = 1 << 3,
    REFERENCE = 1 << 4, /* one of the reference's, as are all that are TEXEL_LEVEL */
};

typedef struct Row {
    const char *prefix, *suffix; /* around the input's name */
    Form form;
    RoutineWriter *write;
    int variant, flags;
    const char *label; /* follows the name in the shader, where that would be taken */
} Row;

/* clang-format off */
#define QUAD_ROWS(axis) \
    {"fk_quad" #axis "_", "", INDEX_ARRAY, fk_write_read_quad_array, axis, 0, "_index"}, \
    {"fk_quad" #axis "_", "", ANY_FORM, fk_write_read_quad, axis, 0, NULL}
/* clang-format on */

/* Of the rows with one name, the first that fits the arguments is taken. */
static const Row input_rows[] = {
    {"", "", INDEX_ARRAY, fk_write_read_array, EDGE_NONE, CAN_FAULT, "_at_index"},
    {"", "", NO_INDICES, fk_write_read_broadcast, 0, 0, "_here"},
    {"", "", ANY_FORM, fk_write_read, EDGE_NONE, CAN_FAULT, "_at"},
    {"dim_", "", ANY_FORM, fk_write_dim, 0, HAS_SIZES, NULL},
    {"", "_clamp", INDEX_ARRAY, fk_write_read_array, EDGE_CLAMP, 0, "_index"},
    {"", "_clamp", ANY_FORM, fk_write_read, EDGE_CLAMP, 0, NULL},
    {"", "_wrap", INDEX_ARRAY, fk_write_read_array, EDGE_WRAP, 0, "_index"},
    {"", "_wrap", ANY_FORM, fk_write_read, EDGE_WRAP, 0, NULL},
    {"", "_zero", INDEX_ARRAY, fk_write_read_array, EDGE_ZERO, 0, "_index"},
    {"", "_zero", ANY_FORM, fk_write_read, EDGE_ZERO, 0, NULL},
    {"", "_stored", INDEX_ARRAY, fk_write_read_array, EDGE_STORED, CAN_FAULT, "_index"},
    {"", "_stored", ANY_FORM, fk_write_read, EDGE_STORED, CAN_FAULT, NULL},
    {"_", "", ANY_FORM, fk_write_read_float, 0, REFERENCE | CAN_FAULT, NULL},
    {"_", "_T", ANY_FORM, fk_write_read_float, 1, REFERENCE | CAN_FAULT, NULL},
    {"get", "", ANY_FORM, fk_write_get, 0, CAPITALISES | TEXEL_LEVEL | CAN_FAULT, NULL},
    {"get", "AtOutCoords", ANY_FORM, fk_write_get_at_output, 0, CAPITALISES | TEXEL_LEVEL, NULL},
    {"bcastIndices_", "", ANY_FORM, fk_write_broadcast_indices, 0, REFERENCE, NULL},
    {"bcastMatmulIndices_", "", ANY_FORM, fk_write_broadcast_indices, 1, REFERENCE, NULL},
    {"offsetToIndices_", "", ANY_FORM, fk_write_offset_to_indices, 0, TEXEL_LEVEL, NULL},
    {"offsetToIndices_", "_T", ANY_FORM, fk_write_offset_to_indices, 1, TEXEL_LEVEL, NULL},
    {"indicesToOffset_", "", ANY_FORM, fk_write_indices_to_offset, 0, TEXEL_LEVEL, NULL},
    {"indicesToOffset_", "_T", ANY_FORM, fk_write_indices_to_offset, 1, TEXEL_LEVEL, NULL},
    {"incrementIndices_", "", ANY_FORM, fk_write_increment_indices, 0, TEXEL_LEVEL, NULL},
    QUAD_ROWS(0),
    QUAD_ROWS(1),
    QUAD_ROWS(2),
    QUAD_ROWS(3),
    QUAD_ROWS(4),
    QUAD_ROWS(5),
    QUAD_ROWS(6),
    QUAD_ROWS(7),
};

/* Their whole name is the prefix. */
static const Row output_rows[] = {
    {"getOutputCoords", "", ANY_FORM, fk_write_output_coords, 0, TEXEL_LEVEL, NULL},
    {"dim_out", "", ANY_FORM, fk_write_dim, 0, HAS_SIZES, NULL},
    {"toVec", "", COORDINATES, fk_write_to_vec, 1, TEXEL_LEVEL, NULL},
    {"toVec", "", ANY_FORM, fk_write_to_vec, 0, TEXEL_LEVEL, NULL},
    {"setOutput", "", ANY_FORM, fk_write_set_output, 0, TEXEL_LEVEL, NULL},
    {"fk_frag_coord", "", ANY_FORM, fk_write_frag_coord, 0, 0, NULL},
};

_Static_assert(COUNT_OF(input_rows) <= INPUT_ROUTINE_SLOTS, "inputs have too few slots");
_Static_assert(COUNT_OF(output_rows) <= OUTPUT_ROUTINE_SLOTS, "the output has too few slots");

Function *fk_define(Linker *linker, Text *text, const char *name)
{
    Job *job = linker->job;
    Names *names = linker->module->names;
    const Source *source = fk_source_adopt(job, "<built-in>", fk_text_string(text), text->size);
    Unit *unit = NEW(job, Unit);
    *unit = (Unit){&linker->front, UNIT_BUILT_IN, 0, fk_tokenize(job, names, source)};
    fk_parse_declaration(unit, unit->tokens.tokens);
    return fk_find_global(unit, fk_name(names, name))->function;
}

static const char *public_name(Job *job, const Row *row, const Input *input)
{
    const char *name = input ? input->name->text : "";
    if (row->flags & CAPITALISES && *name >= 'a' && *name <= 'z')
        return fk_format_string(job, "%s%c%s%s", row->prefix, *name - 'a' + 'A', name + 1,
                                row->suffix);
    return fk_format_string(job, "%s%s%s", row->prefix, name, row->suffix);
}

static Function *make_routine(Linker *linker, const Row *row, Input *input, const Call *call)
{
    Job *job = linker->job;
    Module *module = linker->module;
    Request request = {.linker = linker,
                       .code = {.text = {.job = job}, .module = module},
                       .name = fk_format_string(job, "fk_routine_%d", linker->routine_count++),
                       .call = call,
                       .input = input,
                       .shape = input ? input->binding->spec.shape : (fk_shape){0},
                       .variant = row->variant};
    fk_text_reserve(&request.code.text, TYPICAL_ROUTINE_SIZE);
    row->write(&request);

    Function *function = fk_define(linker, &request.code.text, request.name);
    const char *name = public_name(job, row, input);
    function->name = fk_name(module->names, name);
    if (row->label)
        function->label = fk_name(module->names, fk_format_string(job, "%s%s", name, row->label));
    if (input && row->flags & CAN_FAULT)
        function->reads_input = input->binding;
    function->is_the_references = row->flags & (REFERENCE | TEXEL_LEVEL);
    if (row->flags & HAS_SIZES) {
        fk_shape *sizes = NEW(job, fk_shape);
        *sizes = request.shape;
        function->sizes = sizes;
    }
    return function;
}

static Function *routine_of(Linker *linker, const Row *row, Input *input, const Call *call)
{
    Function **slot =
        input ? &input->routines[row - input_rows] : &linker->output_routines[row - output_rows];
    linker->calls_reference |= (row->flags & (REFERENCE | TEXEL_LEVEL)) != 0;
    if (row->flags & TEXEL_LEVEL)
        fk_note_texel_level(linker);
    if (!*slot)
        *slot = make_routine(linker, row, input, call);
    return *slot;
}

static bool fits(Form form, const Call *call)
{
    const Type *first = call->count ? call->args[0]->type : TYPE_VOID;
    switch (form) {
    case INDEX_ARRAY: return first->base == BASE_ARRAY;
    case NO_INDICES: return !call->count;
    case COORDINATES: return fk_is_vector(first);
    default: return true;
    }
}

/* Whether the name is the row's for this input. */
static bool names_input(const Row *row, const Input *input, const Name *name, size_t prefix_length)
{
    const char *own = input->name->text, *middle = name->text + prefix_length;
    bool capitalises = row->flags & CAPITALISES && *own >= 'a' && *own <= 'z';
    return *middle == (capitalises ? *own - 'a' + 'A' : *own) &&
           strncmp(middle + 1, own + 1, input->name->length - 1) == 0 &&
           strcmp(middle + input->name->length, row->suffix) == 0;
}

typedef struct Match {
    const Row *row;
    Input *input;
} Match;

static Match match_input_routine(Linker *linker, const Call *call)
{
    const Name *name = call->name;
    Input *named = fk_find_input(linker, name);
    Match match = {0};
    for (const Row *row = input_rows; row < input_rows + COUNT_OF(input_rows); row++) {
        if (named && fits(row->form, call))
            return (Match){row, named};
        if (named || (row->prefix[0] && row->prefix[0] != name->text[0]))
            continue;
        size_t length = strlen(row->prefix);
        if (strncmp(name->text, row->prefix, length) != 0)
            continue;
        for (Input *input = linker->inputs; input < linker->inputs + linker->input_count; input++) {
            if (!names_input(row, input, name, length) || !fits(row->form, call))
                continue;
            if (match.row && match.input != input)
                fk_fail(linker->job, FK_ERROR_LINK, call->at,
                        "'%s' is ambiguous: it may belong to input '%s' or to input '%s'",
                        name->text, match.input->name->text, input->name->text);
            if (!match.row)
                match = (Match){row, input};
        }
    }
    return match;
}

static Match match_output_routine(const Call *call)
{
    for (const Row *row = output_rows; row < output_rows + COUNT_OF(output_rows); row++) {
        if (strcmp(call->name->text, row->prefix) == 0 && fits(row->form, call))
            return (Match){row, NULL};
    }
    return (Match){0};
}

static const Row *quad_row(int axis)
{
    const Row *row = input_rows;
    while (row->write != fk_write_read_quad || row->variant != axis)
        row++;
    return row;
}

/* Our own text calls the kernel as fk_entry or fk_block, and its stages as fk_stage_0 and so on. It
 * reads input 2 as fk_read_2, with an edge as fk_read_2_clamp, or by quads as fk_read_2_quad1. */
static Function *provide_hidden(Linker *linker, const Call *call)
{
    static const char prefix[] = "fk_read_";
    static const char stage[] = "fk_stage_";
    if (strcmp(call->name->text, "fk_entry") == 0)
        return linker->module->entry;
    if (strcmp(call->name->text, "fk_block") == 0)
        return fk_block_stage(linker)->block;
    if (strncmp(call->name->text, stage, sizeof stage - 1) == 0)
        return linker->stages.items[strtol(call->name->text + sizeof stage - 1, NULL, 10)]->entry;
    if (strncmp(call->name->text, prefix, sizeof prefix - 1) != 0)
        return NULL;
    char *suffix;
    Input *input =
        linker->root->all_inputs.items[strtol(call->name->text + sizeof prefix - 1, &suffix, 10)];
    linker = input->owner;
    if (strncmp(suffix, "_quad", 5) == 0)
        return routine_of(linker, quad_row(suffix[5] - '0'), input, call);
    if (!*suffix && fk_user_accessor(linker, input))
        return input->accessor;
    const Row *row = input_rows;
    while (row->write != fk_write_read || strcmp(row->suffix, suffix) != 0)
        row++;
    return routine_of(linker, row, input, call);
}

static _Noreturn void fail_arguments(Linker *linker, const Call *call, const Function *function,
                                     const Input *input)
{
    Job *job = linker->job;
    bool is_about_rank = true;
    for (int i = 0; i < call->count; i++) {
        const Type *type = call->args[i]->type;
        is_about_rank &= (type->base == BASE_ARRAY ? type->element : type) == TYPE_INT;
    }
    fk_shape shape = input ? input->binding->spec.shape : linker->output.shape;
    fk_fail(job, is_about_rank ? FK_ERROR_SHAPE : FK_ERROR_TYPE, call->at,
            "%s does not match %s; %s has rank %d and shape %s", fk_call_text(job, call),
            fk_function_text(job, function), input ? input->name->text : "the output", shape.rank,
            fk_shape_text(shape).text);
}

Function *fk_provide(Unit *caller, const Call *call)
{
    Linker *linker = fk_linker_of(caller);
    bool is_ours = caller->kind == UNIT_BUILT_IN;
    Function *function = is_ours ? provide_hidden(linker, call) : NULL;
    if (function)
        return function;

    Match match = fk_find_input(linker, call->name) ? (Match){0} : match_output_routine(call);
    if (!match.row && !is_ours)
        match = match_input_routine(linker, call);
    if (!match.row)
        return NULL;
    /* An input may be named like a built-in function, which keeps all calls but reads. */
    if (match.input && call->name->builtin && call->count &&
        call->count != match.input->binding->spec.shape.rank && match.row->form != INDEX_ARRAY)
        return NULL;
    if (match.input && match.row->form != NO_INDICES && !(match.row->flags & HAS_SIZES))
        fk_note_indexed(match.input, match.row->flags & TEXEL_LEVEL, call->at);
    linker->findings->reads_shapes |= !is_ours && match.row->form != NO_INDICES;
    function = routine_of(linker, match.row, match.input, call);
    if (fk_takes_arguments(function, call->args, call->count))
        return function;
    if (call->name->builtin)
        return NULL;
    fail_arguments(linker, call, function, match.input);
}

static bool is_public(const Row *row)
{
    return strncmp(row->prefix, "fk_", 3) != 0;
}

void fk_list_provided(Linker *linker, void (*visit)(const char *name, void *user), void *user)
{
    for (size_t i = 0; i < COUNT_OF(output_rows); i++) {
        if (is_public(&output_rows[i]))
            visit(output_rows[i].prefix, user);
    }
    for (size_t i = 0; i < linker->input_count; i++) {
        for (size_t row = 0; row < COUNT_OF(input_rows); row++) {
            if (is_public(&input_rows[row]))
                visit(public_name(linker->job, &input_rows[row], &linker->inputs[i]), user);
        }
    }
}
