/* Which texture holds each buffer. One whose last reader has drawn goes to the next buffer of its
 * size and format. Every draw writes all the texels, so nothing of the old contents shows. */
#include "graph/plan/plan.h"
#include "layout/layout.h"
#include "runtime/tensor.h"

bool fk_blame_value(fk_error *error, const fk_value *value, const fk_spec *spec)
{
    const char *kind = value->is_input ? "input" : value->is_result ? "result" : "value";
    const Node *node = value->base->node;
    if (value->name)
        return fk_blame_tensor(error, spec, "%s '%s'", kind, value->name);
    return node ? fk_blame_tensor(error, spec, "the %s of %s", kind, node->label)
                : fk_blame_tensor(error, spec, "an unnamed %s", kind);
}

static Texture *create(Plan *plan, const Buffer *buffer)
{
    fk_graph *graph = plan->graph;
    Texture *texture = NEW(&plan->job, Texture);
    PUSH(&plan->job, plan->textures, texture);
    fk_graph_insist(graph, fk_texture_create(&graph->device->gpu.pool, texture, &buffer->spec,
                                             graph->job.error) ||
                               fk_blame_value(graph->job.error, buffer->value, &buffer->spec));
    return texture;
}

static void upload(Plan *plan, Buffer *buffer)
{
    fk_graph *graph = plan->graph;
    const char *label =
        fk_format_string(&plan->job, "constant %s", fk_value_text(&plan->job, buffer->value));
    buffer->texture = create(plan, buffer);
    if (!fk_constant_upload(buffer->value, buffer->texture, &buffer->spec, graph->job.error)) {
        fk_blame_tensor(graph->job.error, &buffer->spec, "a tensor");
        fk_error_label(graph->job.error, label);
        fk_escape(&graph->job);
    }
}

static Texture *take(Plan *plan, Textures *pool, const Buffer *buffer)
{
    const fk_spec *spec = &buffer->spec;
    for (size_t i = pool->count; i-- > 0;) {
        Texture *texture = pool->items[i];
        if (texture->width == spec->width && texture->height == spec->height &&
            texture->format == spec->format && texture->layers == fk_layout_layers(spec->layout)) {
            pool->items[i] = pool->items[--pool->count];
            return texture;
        }
    }
    return create(plan, buffer);
}

static void give_back(Plan *plan, Textures *pool, Buffer *buffer, const Step *step)
{
    if (buffer->is_kept || buffer->last_user != step)
        return;
    buffer->last_user = NULL; /* A step may read it twice. */
    PUSH(&plan->job, *pool, buffer->texture);
}

static void note_users(Steps steps, bool each_run)
{
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = steps.items[i];
        for (size_t k = 0; k < step->outputs.count; k++)
            step->outputs.items[k]->last_user = step;
        for (size_t k = 0; k < step->inputs.count; k++) {
            Buffer *buffer = step->inputs.items[k];
            buffer->last_user = step;
            buffer->is_kept |= each_run && buffer->value->is_constant;
        }
    }
}

static void assign(Plan *plan, Textures *pool, Steps steps)
{
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = steps.items[i];
        for (size_t k = 0; k < step->inputs.count; k++)
            if (!step->inputs.items[k]->texture)
                upload(plan, step->inputs.items[k]);
        for (size_t k = 0; k < step->outputs.count; k++)
            if (!step->outputs.items[k]->is_port)
                step->outputs.items[k]->texture = take(plan, pool, step->outputs.items[k]);
        for (size_t k = 0; k < step->inputs.count; k++)
            give_back(plan, pool, step->inputs.items[k], step);
        for (size_t k = 0; k < step->outputs.count; k++)
            give_back(plan, pool, step->outputs.items[k], step);
    }
}

void fk_assign_textures(Plan *plan)
{
    note_users(plan->setup, false);
    note_users(plan->steps, true);
    assign(plan, &plan->spent, plan->setup);
    assign(plan, &(Textures){0}, plan->steps);
}
