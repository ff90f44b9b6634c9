/* The shader's main: it finds this fragment's elements, runs the kernel's entry for each, and
 * writes the texel.
 *
 * It also fetches what A() gives, because it can see what the elements of a texel have in common:
 * an input that lies as the output does is read once for all of them. */
#include "codegen/padding.h"
#include "layout/layout.h"
#include "link/linker.h"

enum { STAMP = 4 };

/* How main gets an input's element for each lane. */
typedef enum Sharing {
    SHARE_UNUSED,
    SHARE_PLACE,   /* the texel at this fragment's own place has them, lane for lane */
    SHARE_TEXEL,   /* one texel elsewhere has them all */
    SHARE_ELEMENT, /* they are one element */
    SHARE_NOTHING
} Sharing;

typedef struct Main {
    Linker *linker;
    Code code;
    const Grid *grid;
    fk_shape shape;
    Sharing *sharing; /* of each input */
    bool has_block, needs_indices;
    Indices texel;
} Main;

static bool lies_alike(const fk_spec *a, const fk_spec *b)
{
    Tiling x = fk_tiling(a), y = fk_tiling(b);
    return a->width == b->width && a->height == b->height && x.batches == y.batches &&
           x.rows == y.rows && x.columns == y.columns && x.block_rows == y.block_rows &&
           x.block_columns == y.block_columns &&
           fk_layout_layers(a->layout) == fk_layout_layers(b->layout);
}

/* Whether the input differs along an axis of the output, rather than being broadcast. */
static bool varies_along(const Main *main, const Input *input, int axis)
{
    return fk_size_from_end(input->binding->spec.shape, main->shape.rank - axis) > 1;
}

static bool varies_by_lane(const Main *main, const Input *input)
{
    const Grid *grid = main->grid;
    bool varies = grid->is_flat;
    for (int axis = 0; axis < main->shape.rank && !varies; axis++)
        varies = fk_is_lane_axis(grid, axis) && varies_along(main, input, axis);
    return varies;
}

static Sharing choose_sharing(const Main *main, const Input *input)
{
    const fk_spec *spec = &input->binding->spec, *output = &main->linker->output;
    if (!input->value || !input->value->linked || input->stage)
        return SHARE_UNUSED;
    if (!input->strides && lies_alike(spec, output))
        return SHARE_PLACE;
    size_t count = fk_shape_count(spec->shape);
    if (count <= 1 || !varies_by_lane(main, input))
        return SHARE_ELEMENT;
    int quad_axis = fk_input_quad_axis(input);
    if (quad_axis >= 0 && !main->grid->is_flat &&
        quad_axis + main->shape.rank - spec->shape.rank == main->grid->quad_axis)
        return SHARE_TEXEL;
    bool lanes_match = spec->layout == FK_LAYOUT_PACKED ||
                       (main->grid->is_flat && count == fk_shape_count(main->shape));
    return lanes_match && !input->strides && spec->layout == output->layout ? SHARE_TEXEL
                                                                            : SHARE_NOTHING;
}

static const char *read_element(Main *main, const Input *input, const Indices *element)
{
    fk_shape shape = input->binding->spec.shape;
    Indices own = fk_broadcast_indices(shape, main->shape, element);
    return FORMAT(&main->code, "fk_read_%d(%s)", input->number,
                  fk_joined(&main->code, &own, shape.rank));
}

/* `first` is the element in the first lane. */
static const char *read_texel(Main *main, const Input *input, const Indices *first, int layer)
{
    Code *code = &main->code;
    const Grid *grid = main->grid;
    if (main->sharing[input->number] == SHARE_PLACE)
        return FORMAT(code, "texture(fk_sampler_%d, %s)", input->number,
                      grid->layers > 1 ? FORMAT(code, "vec3(fk_centre, %d)", layer) : "fk_centre");
    Indices texel = main->texel;
    if (grid->layers > 1)
        texel.axes[grid->rank - 2] = first->axes[grid->rank - 2];
    if (!grid->is_flat)
        texel = fk_broadcast_indices(input->binding->spec.shape, main->shape, &texel);
    return fk_sample_quad(code, input, &texel);
}

/* What the lanes of a layer share. What all layers share is read with the first. */
static void put_shared_reads(Main *main, const Indices *first, int layer)
{
    Code *code = &main->code;
    for (size_t i = 0; i < main->linker->all_inputs.count; i++) {
        const Input *input = main->linker->all_inputs.items[i];
        if (layer && !varies_along(main, input, main->shape.rank - 2))
            continue;
        if (main->sharing[i] == SHARE_ELEMENT)
            fk_putf(&code->text, "fk_value_%d = %s;\n", input->number,
                    read_element(main, input, first));
        if (main->sharing[i] == SHARE_PLACE || main->sharing[i] == SHARE_TEXEL)
            fk_putf(&code->text, "%s input%d = %s;\n",
                    layer ? "" : input->sampler->type->element->spelling, input->number,
                    read_texel(main, input, first, layer));
    }
}

/* The lane of the input's texel that goes with a lane of the output's. */
static int matching_lane(const Main *main, const Input *input, int lane)
{
    const Grid *grid = main->grid;
    if (main->sharing[input->number] == SHARE_PLACE || grid->is_flat)
        return lane;
    int own = 0;
    for (int axis = 0; axis < grid->rank; axis++) {
        if (varies_along(main, input, axis))
            own += fk_slot_offset(grid, lane, axis) * grid->steps[axis];
    }
    return own;
}

static void put_lane_reads(Main *main, const Indices *element, int lane)
{
    static const char *const swizzles[] = {".x", ".y", ".z", ".w"};
    Code *code = &main->code;
    for (size_t i = 0; i < main->linker->all_inputs.count; i++) {
        const Input *input = main->linker->all_inputs.items[i];
        if (main->sharing[i] == SHARE_UNUSED || main->sharing[i] == SHARE_ELEMENT)
            continue;
        const char *value =
            main->sharing[i] == SHARE_NOTHING
                ? read_element(main, input, element)
                : fk_decoded(code, &input->binding->spec, FORMAT(code, "input%d", input->number),
                             swizzles[matching_lane(main, input, lane)]);
        fk_putf(&code->text, "fk_value_%d = %s;\n", input->number, value);
    }
}

static void put_call(Main *main, int layer, int lane)
{
    const Linker *linker = main->linker;
    const Function *entry = linker->module->entry;
    Text *text = &main->code.text;
    const char *separator = fk_takes_indices(entry) ? ", " : "";
    if (main->has_block)
        fk_putf(text, "fk_block_element = block[%d].%c;\n", layer, "xyzw"[lane]);
    if (linker->entry_form == ENTRY_TEXEL)
        fk_put(text, "result0 = ");
    else if (entry->result != TYPE_VOID)
        fk_putf(text, "result%d.%c = ", layer, "xyzw"[lane]);
    fk_putf(text, "fk_entry(%s", *separator ? "idx" : "");
    for (int i = 0; entry->result == TYPE_VOID && linker->entry_form == ENTRY_ELEMENT &&
                    i < (int)linker->outputs.count;
         i++, separator = ", ")
        fk_putf(text, "%sresult%d.%c", separator, i + layer, "xyzw"[lane]);
    fk_put(text, ");\n");
    if (fk_guards_kernel(linker->module))
        fk_putf(text, "fk_check_element(%d);\n", layer * QUAD + lane);
}

static Padding padding_of(Main *main)
{
    return (Padding){&main->code, main->grid, main->has_block || main->grid->layers > 1};
}

static Indices element_in(Main *main, int slot)
{
    return main->needs_indices
               ? fk_slot_indices(&main->code, main->grid, main->shape, &main->texel, slot)
               : fk_numbered_indices(&main->code, "0", FK_MAX_RANK);
}

static void put_lane(Main *main, const Indices *first, int layer, int lane)
{
    Code *code = &main->code;
    const Grid *grid = main->grid;
    const Linker *linker = main->linker;
    int slot = layer * grid->lanes + lane, guards = 0;
    for (int axis = grid->rank - 1; axis >= 0; axis--) {
        const char *guard = fk_within_axis(padding_of(main), &main->texel, slot, axis);
        if (guard)
            fk_putf(&code->text, "%s%s", guards++ ? " && " : "if (", guard);
    }
    if (guards)
        fk_put(&code->text, ") {\n");

    Indices element = lane ? element_in(main, slot) : *first;
    if (fk_takes_indices(linker->module->entry))
        fk_put_indices(code, "idx", linker->entry_form == ENTRY_TEXEL ? &main->texel : &element,
                       fk_index_rank(main->shape));
    if (linker->element)
        fk_put_indices(code, "fk_element", &element, fk_index_rank(main->shape));
    put_lane_reads(main, &element, lane);
    put_call(main, layer, lane);
    if (guards)
        fk_put(&code->text, "}\n");
}

static void put_layer(Main *main, int layer, int lanes)
{
    Code *code = &main->code;
    const Grid *grid = main->grid;
    Indices first = element_in(main, layer * grid->lanes);
    if (main->has_block && layer == 0) {
        fk_put_indices(code, "idx", &first, main->shape.rank);
        fk_putf(&code->text, "vec4 block[%d];\nfk_block(idx, block);\n", grid->layers);
    }
    put_shared_reads(main, &first, layer);
    for (int lane = 0; lane < lanes; lane++) {
        int slot = layer * grid->lanes + lane;
        if (fk_is_written(padding_of(main), slot))
            put_lane(main, &first, layer, lane);
        code->module->lanes += fk_holds_elements(grid, slot);
    }
}

/* A driver shades whole stamps of fragments, and so runs some beyond the texture's edge. With
 * indices out of range a loop may never end, which stops or stalls the neighbours' loops too. */
static const char *own_centre(Main *main)
{
    Code *code = &main->code;
    const Grid *grid = main->grid;
    bool loops = false;
    FOR_EACH (const Function, function, main->linker->module->functions)
        loops |= function->features & HAS_LOOP;
    if (!loops || !main->needs_indices || main->has_block || main->linker->findings->texel_level ||
        (grid->width % STAMP == 0 && grid->height % STAMP == 0 && !code->module->uniform_sizes))
        return "fk_centre";
    const char *width = fk_size_text(code, &grid->width);
    return FORMAT(code, "min(fk_centre, 1.0 - 0.5 / vec2(%s, %s))", width,
                  fk_size_text(code, &grid->height));
}

static void put_elements(Main *main)
{
    Linker *linker = main->linker;
    Code *code = &main->code;
    const Grid *grid = main->grid;
    int lanes = linker->entry_form == ENTRY_ELEMENT ? grid->lanes : 1;
    /* A main is left to run on the spare texels too, as it would in any other runtime. */
    bool skips_spare = fk_may_have_spare(padding_of(main)) &&
                       (linker->entry_form != ENTRY_MAIN || linker->module->reports);

    const char *number = NULL;
    main->texel = fk_numbered_indices(code, "0", FK_MAX_RANK);
    if (main->needs_indices || (lanes > 1 && fk_may_be_ragged(padding_of(main))))
        main->texel = fk_locate_texel(code, grid, own_centre(main), &number);
    else if (skips_spare)
        number = fk_number_texel(code, grid, "fk_centre");
    /* The entry of an empty output is never run, yet it is written like any other. */
    if (skips_spare)
        fk_putf(&code->text, "if (%s) {\n", fk_within_tensor(padding_of(main), number));
    if (main->has_block || fk_takes_indices(linker->module->entry))
        fk_putf(&code->text, "int idx[%d];\n", fk_index_rank(main->shape));
    for (int layer = 0; layer < grid->layers; layer++)
        put_layer(main, layer, lanes);
    if (skips_spare)
        fk_put(&code->text, "}\n");
}

/* Returns the name by which our text knows it. */
static const char *attachment(Linker *linker, int number, const Type *type)
{
    Module *module = linker->module;
    const char *label =
        number ? fk_format_string(linker->job, "outputColor%d", number) : "outputColor";
    const Name *name = fk_name(module->names, fk_format_string(linker->job, "fk_%s", label));
    if (!fk_map_get(&linker->interface, name)) {
        Var *var = fk_var_new(module, fk_name(module->names, label), type, VAR_OUTPUT, NULL);
        var->attachment = number;
        fk_supply(linker, name, var);
    }
    return name->text;
}

/* There is a result for each output, or for each layer of a lone one. */
static int result_count(const Linker *linker)
{
    return (int)linker->outputs.count * linker->output_grid.layers;
}

static const Output *output_of_result(const Linker *linker, int result)
{
    return &linker->outputs.items[result / linker->output_grid.layers];
}

static const char *result_name(Main *main, int result)
{
    return main->linker->entry_form == ENTRY_MAIN ? "fk_fragment"
                                                  : FORMAT(&main->code, "result%d", result);
}

/* The outputs of ES 1.00 are only mediump, and Mesa rounds them to half precision if they are
 * written under a condition. So where there are several draws, their results meet in a variable
 * first. */
static int count_staged_attachments(const Linker *linker)
{
    if (linker->draw_count == 1 || linker->module->target->declares_outputs)
        return 0;
    int count = 0;
    for (size_t i = 0; i < linker->outputs.count; i++)
        count += linker->outputs.items[i].attachment == count;
    return count;
}

static void put_writes(Main *main)
{
    Linker *linker = main->linker;
    Code *code = &main->code;
    int staged = count_staged_attachments(linker);
    for (int i = 0; i < staged; i++)
        fk_putf(&code->text, "vec4 drawn%d = vec4(0.0);\n", i);
    for (int i = 0; i < result_count(linker); i++) {
        const Output *output = output_of_result(linker, i);
        if (linker->draw_count > 1)
            fk_putf(&code->text, "if (fk_draw == %d) ", output->draw);
        int number = output->attachment + i % main->grid->layers;
        fk_putf(&code->text, "%s = %s;\n",
                staged ? FORMAT(code, "drawn%d", number)
                       : attachment(linker, number, fk_texel_type(&output->spec)),
                fk_encoded(code, &output->spec, result_name(main, i)));
    }
    for (int i = 0; i < staged; i++)
        fk_putf(&code->text, "%s = drawn%d;\n",
                attachment(linker, i, fk_vector_type(BASE_FLOAT, 4)), i);
}

/* Of a texel, only the channels that the texture has are stored. */
static void put_half_checks(Main *main)
{
    Linker *linker = main->linker;
    Module *module = linker->module;
    FaultSite site = {FAULT_HALF, linker->entry->at, .stage = linker->front.stage};
    PUSH(linker->job, module->sites, site);
    for (int i = 0; i < result_count(linker); i++) {
        bool is_half = output_of_result(linker, i)->spec.storage == FK_STORAGE_F16;
        for (int lane = 0; is_half && lane < main->grid->lanes; lane++)
            fk_putf(&main->code.text, "fk_check_half(%d, %d, %s.%c);\n", (int)module->sites.count,
                    i % main->grid->layers * QUAD + lane, result_name(main, i), "xyzw"[lane]);
    }
}

/* A checker writes the words of its report instead of results: see glsl-lib/check.glsl. */
static void put_report(Main *main)
{
    Linker *linker = main->linker;
    Module *module = linker->module;
    Text *text = &main->code.text;
    if ((module->reports & FAULT_BIT(FAULT_HALF)) && module->writes_halves)
        put_half_checks(main);
    int words = module->report_words, trips_word = -1;
    if (module->reports & FAULT_BIT(FAULT_LOOP)) {
        FaultSite site = {FAULT_LOOP, linker->entry->at, linker->front.stage, .is_some_loop = true};
        PUSH(linker->job, module->sites, site);
        for (int i = 0; i < result_count(linker); i++)
            fk_putf(text, "fk_check_keep(vec4(%s));\n", result_name(main, i));
        fk_putf(text, "fk_check_cut(%d);\n", (int)module->sites.count);
        trips_word = words - 1;
    }
    /* Where nothing is wrong, the faults of earlier runs stay. */
    if (!module->check)
        fk_put(text, "if (fk_check_is_clean()) discard;\n");
    int count = fk_words_per_draw(module);
    for (int i = 0; i < count; i++) {
        const char *word = count < words ? FORMAT(&main->code, "fk_draw * %d + %d", count, i)
                                         : FORMAT(&main->code, "%d", i);
        fk_putf(text, "%s = fk_check_report(%s, %d);\n",
                attachment(linker, i, fk_vector_type(BASE_FLOAT, 4)), word, trips_word);
    }
}

/* Tells the passes the range of what fk_locate_texel has declared. */
static void bound_pixel(Linker *linker, Function *main)
{
    fk_parse_body(main);
    FOR_EACH (const Stmt, stmt, main->body) {
        if (stmt->kind != STMT_DECLARE || strcmp(stmt->var->name->text, "pixel") != 0)
            continue;
        int *extents = NEW_ARRAY(linker->job, int, 2);
        extents[0] = linker->output_grid.width;
        extents[1] = linker->output_grid.height;
        stmt->var->extents = extents;
    }
}

Function *fk_make_main(Linker *linker)
{
    Job *job = linker->job;
    Main main = {.linker = linker,
                 .code = {.text = {.job = job}, .module = linker->module},
                 .grid = &linker->output_grid,
                 .shape = linker->output.shape,
                 .sharing = NEW_ARRAY(job, Sharing, linker->all_inputs.count),
                 .has_block = fk_block_stage(linker) != NULL};
    main.needs_indices =
        main.has_block || fk_takes_indices(linker->module->entry) || linker->element;
    bool counts_texels = main.has_block || linker->entry_form != ENTRY_ELEMENT;
    for (size_t i = 0; i < linker->all_inputs.count; i++) {
        Sharing sharing = main.sharing[i] = choose_sharing(&main, linker->all_inputs.items[i]);
        counts_texels |= sharing == SHARE_TEXEL;
        main.needs_indices |= sharing > SHARE_PLACE &&
                              fk_shape_count(linker->all_inputs.items[i]->binding->spec.shape) > 1;
    }
    if (!counts_texels)
        main.grid = fk_grid_of_elements(&main.code, main.grid);

    Text *text = &main.code.text;
    fk_text_reserve(text, TYPICAL_ROUTINE_SIZE);
    fk_put(text, "void main() {\n");
    for (int i = 0; linker->entry_form != ENTRY_MAIN && i < result_count(linker); i++) {
        const char *type = output_of_result(linker, i)->spec.dtype == FK_INT32 ? "ivec4" : "vec4";
        fk_putf(text, "%s result%d = %s(0);\n", type, i, type);
    }
    put_elements(&main);
    (linker->module->reports ? put_report : put_writes)(&main);
    fk_put(text, "}");

    /* In ES 1.00 the real output is only mediump, so the kernel works on a copy. */
    if (linker->entry_form == ENTRY_MAIN)
        fk_link_global(linker->module, "fk_fragment")->storage = VAR_GLOBAL;
    Function *function = fk_define(linker, text, "main");
    bound_pixel(linker, function);
    return function;
}
