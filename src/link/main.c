/* The shader's main: it finds this fragment's elements, runs the kernel's entry for each, and
 * writes the texel.
 *
 * It also fetches what A() gives, because it can see what the elements of a texel have in common:
 * an input that lies as the output does is read once for all of them. */
#include "layout/layout.h"
#include "link/linker.h"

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
    bool needs_indices;
    Indices texel;
} Main;

static bool lies_alike(const fk_spec *a, const fk_spec *b)
{
    Tiling x = fk_tiling(a), y = fk_tiling(b);
    return a->width == b->width && a->height == b->height && x.batches == y.batches &&
           x.rows == y.rows && x.columns == y.columns && x.block_rows == y.block_rows &&
           x.block_columns == y.block_columns;
}

static bool same_blocks(const Grid *a, const Grid *b)
{
    return a->block_rows == b->block_rows && a->block_columns == b->block_columns;
}

static int grid_size_from_end(const Grid *grid, int back)
{
    return fk_size_from_end((fk_shape){grid->sizes, grid->rank}, back);
}

static Sharing choose_sharing(const Main *main, const Input *input)
{
    const fk_spec *spec = &input->binding->spec;
    const Grid *own = &input->grid, *output = main->grid;
    if (!input->value || !input->value->linked || input->stage)
        return SHARE_UNUSED;
    if (!input->strides && lies_alike(spec, &main->linker->output))
        return SHARE_PLACE;
    size_t count = fk_shape_count(spec->shape);
    if (count <= 1 || output->lanes == 1)
        return SHARE_ELEMENT;
    /* An input that is broadcast along the axes of the block has one element for all its lanes. */
    if (!output->is_flat && fk_size_from_end(spec->shape, 1) == 1 &&
        (output->block_rows == 1 || fk_size_from_end(spec->shape, 2) == 1))
        return SHARE_ELEMENT;
    bool lanes_match = !own->is_flat && !output->is_flat;
    if (spec->layout == FK_LAYOUT_PACKED4 && main->linker->output.layout == FK_LAYOUT_PACKED4)
        lanes_match |= count == fk_shape_count(main->shape);
    return lanes_match && !input->strides && same_blocks(own, output) ? SHARE_TEXEL : SHARE_NOTHING;
}

static const char *read_element(Main *main, const Input *input, const Indices *element)
{
    fk_shape shape = input->binding->spec.shape;
    Indices own = fk_broadcast_indices(shape, main->shape, element);
    return FORMAT(&main->code, "fk_read_%d(%s)", input->number,
                  fk_joined(&main->code, &own, shape.rank));
}

static void put_shared_reads(Main *main, const Indices *first)
{
    Code *code = &main->code;
    for (size_t i = 0; i < main->linker->all_inputs.count; i++) {
        const Input *input = main->linker->all_inputs.items[i];
        const char *coordinates = "fk_centre";
        if (main->sharing[i] == SHARE_ELEMENT)
            fk_putf(&code->text, "fk_value_%d = %s;\n", input->number,
                    read_element(main, input, first));
        if (main->sharing[i] == SHARE_TEXEL) {
            Indices own;
            for (int axis = 0; axis < input->grid.rank; axis++)
                own.axes[axis] = main->texel.axes[axis + main->grid->rank - input->grid.rank];
            coordinates = fk_texel_coordinates(code, &input->grid, &own);
        }
        if (main->sharing[i] == SHARE_PLACE || main->sharing[i] == SHARE_TEXEL)
            fk_putf(&code->text, "%s input%d = texture(fk_sampler_%d, %s);\n",
                    input->sampler->type->element->spelling, input->number, input->number,
                    coordinates);
    }
}

/* The lane of the input's texel that goes with a lane of the output's. */
static int matching_lane(const Main *main, const Input *input, int lane)
{
    const Grid *own = &input->grid;
    if (main->sharing[input->number] == SHARE_PLACE || own->is_flat || main->grid->is_flat)
        return lane;
    int row = grid_size_from_end(own, 2) > 1 ? lane / own->block_columns : 0;
    int column = grid_size_from_end(own, 1) > 1 ? lane % own->block_columns : 0;
    return row * own->block_columns + column;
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

static void put_call(Main *main, int lane)
{
    const Linker *linker = main->linker;
    const Function *entry = linker->module->entry;
    Text *text = &main->code.text;
    const char *separator = fk_takes_indices(entry) ? ", " : "";
    if (linker->entry_form == ENTRY_TEXEL)
        fk_put(text, "result0 = ");
    else if (entry->result != TYPE_VOID)
        fk_putf(text, "result0.%c = ", "xyzw"[lane]);
    fk_putf(text, "fk_entry(%s", *separator ? "idx" : "");
    for (int i = 0; entry->result == TYPE_VOID && linker->entry_form == ENTRY_ELEMENT &&
                    i < (int)linker->outputs.count;
         i++, separator = ", ")
        fk_putf(text, "%sresult%d.%c", separator, i, "xyzw"[lane]);
    fk_put(text, ");\n");
    if (linker->module->check)
        fk_putf(text, "fk_check_element(%d);\n", lane);
}

static int lane_offset(const Grid *grid, int lane, int back)
{
    return back == 1 ? lane % grid->block_columns : lane / grid->block_columns;
}

static bool is_always_padding(const Grid *grid, int lane)
{
    return lane_offset(grid, lane, 1) >= grid_size_from_end(grid, 1) ||
           lane_offset(grid, lane, 2) >= grid_size_from_end(grid, 2);
}

/* Whether the lane is padding in the last texel along an axis. */
static bool ends_in_padding(const Grid *grid, int lane, int back)
{
    int axis = grid->rank - back;
    if (axis < 0)
        return false;
    int in_last = grid->sizes[axis] - (grid->texels[axis] - 1) * fk_grid_block(grid, axis);
    return lane_offset(grid, lane, back) >= in_last;
}

static void put_lane(Main *main, const Indices *first, int lane)
{
    Code *code = &main->code;
    const Grid *grid = main->grid;
    const Linker *linker = main->linker;
    int guards = 0;
    for (int back = 1; back <= 2; back++) {
        if (ends_in_padding(grid, lane, back))
            fk_putf(&code->text, "%s%s < %d", guards++ ? " && " : "if (",
                    main->texel.axes[grid->rank - back], grid->texels[grid->rank - back] - 1);
    }
    if (guards)
        fk_put(&code->text, ") {\n");

    Indices element = lane && main->needs_indices
                          ? fk_lane_indices(code, grid, main->shape, &main->texel, lane)
                          : *first;
    if (fk_takes_indices(linker->module->entry))
        fk_put_indices(code, "idx", linker->entry_form == ENTRY_TEXEL ? &main->texel : &element,
                       fk_index_rank(main->shape));
    if (linker->element)
        fk_put_indices(code, "fk_element", &element, fk_index_rank(main->shape));
    put_lane_reads(main, &element, lane);
    put_call(main, lane);
    if (guards)
        fk_put(&code->text, "}\n");
}

static bool has_partial_texels(const Grid *grid)
{
    for (int lane = 0; lane < grid->lanes; lane++) {
        if (!is_always_padding(grid, lane) &&
            (ends_in_padding(grid, lane, 1) || ends_in_padding(grid, lane, 2)))
            return true;
    }
    return false;
}

static void put_elements(Main *main)
{
    Linker *linker = main->linker;
    Code *code = &main->code;
    const Grid *grid = main->grid;
    int lanes = linker->entry_form == ENTRY_ELEMENT ? grid->lanes : 1;
    /* A main is left to run on the spare texels too, as it would in any other runtime. */
    bool skips_spare = grid->texel_count < grid->width * grid->height &&
                       (linker->entry_form != ENTRY_MAIN || linker->module->check);

    const char *number = NULL;
    Indices first = main->texel = fk_numbered_indices(code, "0", FK_MAX_RANK);
    if (main->needs_indices || skips_spare || (lanes > 1 && has_partial_texels(grid)))
        main->texel = fk_locate_texel(code, grid, "fk_centre", &number);
    /* The entry of an empty output is never run, yet it is written like any other. */
    if (skips_spare)
        fk_putf(&code->text, "if (%s < %d) {\n", number, grid->texel_count);
    if (main->needs_indices)
        first = fk_lane_indices(code, grid, main->shape, &main->texel, 0);
    if (fk_takes_indices(linker->module->entry))
        fk_putf(&code->text, "int idx[%d];\n", fk_index_rank(main->shape));
    put_shared_reads(main, &first);
    for (int lane = 0; lane < lanes; lane++) {
        if (is_always_padding(grid, lane))
            continue;
        put_lane(main, &first, lane);
        linker->module->lanes++;
    }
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

static void put_writes(Main *main)
{
    Linker *linker = main->linker;
    Code *code = &main->code;
    for (size_t i = 0; i < linker->outputs.count; i++) {
        const Output *output = &linker->outputs.items[i];
        const char *result =
            linker->entry_form == ENTRY_MAIN ? "fk_fragment" : FORMAT(code, "result%d", (int)i);
        /* Were the results dead, the driver would drop the very loops that are being checked. */
        if (linker->module->check) {
            fk_putf(&code->text, "fk_check_keep(vec4(%s));\n", result);
            continue;
        }
        if (linker->draw_count > 1)
            fk_putf(&code->text, "if (fk_draw == %d) ", output->draw);
        fk_putf(&code->text, "%s = %s;\n",
                attachment(linker, output->attachment, fk_texel_type(&output->spec)),
                fk_encoded(code, &output->spec, result));
    }
    if (linker->module->check)
        fk_putf(&code->text, "%s = fk_check_report();\n",
                attachment(linker, 0, fk_vector_type(BASE_FLOAT, 4)));
}

Function *fk_make_main(Linker *linker)
{
    Job *job = linker->job;
    Main main = {.linker = linker,
                 .code = {.text = {.job = job}, .target = linker->module->target},
                 .grid = &linker->output_grid,
                 .shape = linker->output.shape,
                 .sharing = NEW_ARRAY(job, Sharing, linker->all_inputs.count),
                 .needs_indices = fk_takes_indices(linker->module->entry) || linker->element};
    for (size_t i = 0; i < linker->all_inputs.count; i++) {
        Sharing sharing = main.sharing[i] = choose_sharing(&main, linker->all_inputs.items[i]);
        main.needs_indices |= sharing > SHARE_PLACE &&
                              fk_shape_count(linker->all_inputs.items[i]->binding->spec.shape) > 1;
    }

    Text *text = &main.code.text;
    fk_text_reserve(text, TYPICAL_ROUTINE_SIZE);
    fk_put(text, "void main() {\n");
    for (int i = 0; linker->entry_form != ENTRY_MAIN && i < (int)linker->outputs.count; i++) {
        const char *type = linker->outputs.items[i].spec.dtype == FK_INT32 ? "ivec4" : "vec4";
        fk_putf(text, "%s result%d = %s(0);\n", type, i, type);
    }
    put_elements(&main);
    put_writes(&main);
    fk_put(text, "}");

    /* In ES 1.00 the real output is only mediump, so the kernel works on a copy. */
    if (linker->entry_form == ENTRY_MAIN)
        fk_link_global(linker->module, "fk_fragment")->storage = VAR_GLOBAL;
    return fk_define(linker, text, "main");
}
