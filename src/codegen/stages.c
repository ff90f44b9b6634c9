/* Fusion by linking: what A() gives is usually read from a texture, but it may as well be the
 * result of another kernel. Each stage is computed once for an element, however many read it. */
#include "layout/layout.h"
#include "link/linker.h"

void fk_feed_from_stage(Linker *linker, Input *input, fk_binding *binding)
{
    const Linker *root = linker->root;
    for (size_t i = 0; i < root->stages.count; i++) {
        if (strcmp(root->stages.items[i]->given.name, binding->stage) == 0)
            input->stage = root->stages.items[i];
    }
    if (!input->stage)
        fk_fail(linker->job, FK_ERROR_ARGUMENT, NULL,
                "input %s names '%.100s', which is no earlier stage", binding->name,
                binding->stage);
    if (fk_spec_is_given(&binding->spec) || fk_view_is_given(&binding->view))
        fk_fail(linker->job, FK_ERROR_ARGUMENT, NULL,
                "input %s is a stage, which can have no spec or view", binding->name);
    binding->spec = input->stage->output;
    binding->spec.dtype = input->stage->entry->result == TYPE_INT ? FK_INT32 : FK_FLOAT32;
}

static void check_stages(const Linker *root)
{
    if (root->entry_form != ENTRY_ELEMENT)
        fk_fail(root->job, FK_ERROR_UNSUPPORTED, root->entry->at,
                "only a kernel that computes elements can have stages");
    for (size_t i = 0; i + 1 < root->stages.count; i++) {
        const Linker *stage = root->stages.items[i];
        if (!fk_broadcasts(stage->output.shape, root->output.shape))
            fk_fail(root->job, FK_ERROR_SHAPE, stage->entry->at,
                    "stage '%s' is %s, which does not broadcast to the output's %s",
                    stage->given.name, fk_shape_text(stage->output.shape).text,
                    fk_shape_text(root->output.shape).text);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (root->stages.items[earlier]->entry->label == stage->entry->label)
                fk_fail(root->job, FK_ERROR_ARGUMENT, NULL, "two stages are named '%s'",
                        stage->given.name);
        }
    }
}

static size_t number_of(const Linker *stage)
{
    size_t number = 0;
    while (stage->root->stages.items[number] != stage)
        number++;
    return number;
}

static void put_fed_inputs(Code *code, const Linker *stage)
{
    for (size_t i = 0; i < stage->input_count; i++) {
        const Input *input = &stage->inputs[i];
        if (input->stage && input->value)
            fk_putf(&code->text, "fk_value_%d = value%d;\n", input->number,
                    (int)number_of(input->stage));
    }
}

static void put_stage(Code *code, Linker *stage, int number)
{
    Linker *root = stage->root;
    Indices element = fk_numbered_indices(code, "idx[%d]", root->output.shape.rank);
    Indices own = fk_broadcast_indices(stage->output.shape, root->output.shape, &element);
    int rank = fk_index_rank(stage->output.shape);
    const char *argument = "";
    if (fk_takes_indices(stage->entry)) {
        argument = FORMAT(code, "idx%d", number);
        fk_putf(&code->text, "int %s[%d];\n", argument, rank);
        fk_put_indices(code, argument, &own, rank);
    }
    if (stage->element) {
        const char *array = FORMAT(code, "fk_element_%d", number);
        fk_supply(root, fk_name(root->module->names, array), stage->element);
        fk_put_indices(code, array, &own, rank);
    }
    put_fed_inputs(code, stage);
    fk_putf(&code->text, "%s value%d = fk_stage_%d(%s);\n", stage->entry->result->spelling, number,
            number, argument);
}

/* The parameters or the arguments of a call that passes the root's outputs on. */
static void put_signature(Code *code, const Linker *root, bool has_indices, bool declares)
{
    const char *separator = "";
    if (has_indices) {
        fk_put(&code->text,
               declares ? FORMAT(code, "int idx[%d]", fk_index_rank(root->output.shape)) : "idx");
        separator = ", ";
    }
    for (int i = fk_takes_indices(root->entry); i < root->entry->param_count; i++, separator = ", ")
        fk_putf(&code->text, "%s%s%s output%d", separator, declares ? "out " : "",
                declares ? root->entry->params[i]->type->spelling : "", i);
}

Function *fk_fuse_stages(Linker *root)
{
    check_stages(root);
    int last = (int)root->stages.count - 1;
    bool has_indices = fk_takes_indices(root->entry);
    for (int i = 0; i < last; i++)
        has_indices |=
            fk_takes_indices(root->stages.items[i]->entry) || root->stages.items[i]->element;

    Code code = {.text = {.job = root->job}, .module = root->module};
    fk_putf(&code.text, "%s fk_fused(", root->entry->result->spelling);
    put_signature(&code, root, has_indices, true);
    fk_put(&code.text, ") {\n");
    for (int i = 0; i < last; i++)
        put_stage(&code, root->stages.items[i], i);
    put_fed_inputs(&code, root);
    fk_putf(&code.text, "%s fk_stage_%d(", root->entry->result == TYPE_VOID ? "" : "return", last);
    put_signature(&code, root, fk_takes_indices(root->entry), false);
    fk_put(&code.text, "); }");

    /* The passes start each element afresh in the entry, so they must take it for a user's. */
    Function *fused = fk_define(root, &code.text, "fk_fused");
    fk_parse_body(fused);
    fused->routine = NULL;
    fused->is_trusted = false;
    return fused;
}
