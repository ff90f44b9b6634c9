/* The plan as text for people. */
#include <stdio.h>

#include "graph/plan/plan.h"
#include "layout/layout.h"
#include "runtime/tensor.h"

typedef struct Description {
    const Plan *plan;
    fk_plan_desc desc;
    Text text;
    const char *result;
} Description;

/* With a point, whatever the locale. */
static void put_decimal(Text *text, double value, int places)
{
    long long scale = 1;
    for (int i = 0; i < places; i++)
        scale *= 10;
    long long scaled = (long long)(value * (double)scale + 0.5);
    char digits[48];
    snprintf(digits, sizeof digits, "%lld.%0*lld", scaled / scale, places, scaled % scale);
    fk_put(text, digits);
}

static void put_bytes(Text *text, size_t bytes)
{
    if (bytes < 1 << 10) {
        fk_putf(text, "%d B", (int)bytes);
        return;
    }
    bool is_large = bytes >= 1 << 20;
    put_decimal(text, (double)bytes / (is_large ? 1 << 20 : 1 << 10), 1);
    fk_put(text, is_large ? " MiB" : " KiB");
}

static void put_time(Text *text, double seconds)
{
    fk_put(text, ", ");
    put_decimal(text, seconds > 0 ? seconds * 1e3 : 0, 3);
    fk_put(text, " ms");
}

static void put_spec(Text *text, const fk_spec *spec)
{
    fk_putf(text, "%s %s %s %s", fk_dtype_name(spec->dtype), fk_shape_text(spec->shape).text,
            fk_layout_name(spec->layout), fk_storage_name(spec->storage));
    if (fk_layout_is_quads(spec->layout))
        fk_putf(text, " along axis %d", fk_quad_axis(spec->layout, spec->shape));
    if (fk_layout_layers(spec->layout) > 1)
        fk_putf(text, " in %d layers", fk_layout_layers(spec->layout));
}

static void put_step(Description *description, const Step *step, int number)
{
    Text *text = &description->text;
    const fk_shader *shader = step->pass.shader;
    fk_putf(text, "%d. ", number);
    /* The kernels of one operator share their label. */
    for (size_t i = 0; i < step->member_count; i++)
        if (i == 0 || step->members[i].node->label != step->members[i - 1].node->label)
            fk_putf(text, "%s%s", i ? " + " : "", step->members[i].node->label);
    for (size_t i = 0; i < shader->output_count; i++) {
        fk_put(text, i ? " and " : " -> ");
        put_spec(text, &shader->outputs[i].spec);
    }
    for (size_t i = 0; i < step->member_count; i++)
        fk_put(text, step->members[i].node->hints.blocks ? ", tuned" : "");
    if (shader->draw_count > 1)
        fk_putf(text, ", %d draws", shader->draw_count);
    fk_put(text, shader->may_fault ? ", with a checker" : "");
    if (description->desc.timed)
        put_time(text, step->seconds);
    fk_put_char(text, '\n');
    if (description->desc.shaders)
        fk_putf(text, "\n%s\n", shader->fragment);
}

static void put_copies(Text *text, const Plan *plan, bool inputs)
{
    for (size_t i = 0; i < plan->ports.count; i++) {
        const Port *port = plan->ports.items[i];
        if (!port->is_staged || port->value->is_input != inputs)
            continue;
        fk_putf(text, "copy %s the %s ", inputs ? "from" : "to", port->bound ? "bound" : "host's");
        put_spec(text, &fk_port_tensor(port)->spec);
        fk_put_char(text, '\n');
    }
}

static void put_memory(Text *text, const Plan *plan)
{
    size_t ports = 0, constants = 0, others = 0;
    for (size_t i = 0; i < plan->ports.count; i++) {
        const Port *port = plan->ports.items[i];
        ports += fk_texture_size(&port->own->texture) * (port->staging.name ? 2 : 1);
    }
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const Buffer *buffer = plan->buffers.items[i];
        constants += buffer->is_kept && !buffer->is_port ? fk_texture_size(buffer->texture) : 0;
    }
    for (size_t i = 0; i < plan->textures.count; i++)
        others += plan->textures.items[i]->name ? fk_texture_size(plan->textures.items[i]) : 0;

    fk_put(text, "textures: ");
    put_bytes(text, ports + others);
    fk_put(text, " (inputs and results ");
    put_bytes(text, ports);
    fk_put(text, ", constants ");
    put_bytes(text, constants);
    fk_put(text, ", between passes ");
    put_bytes(text, others - constants);
    fk_put(text, ")\n");
}

static void describe(void *argument)
{
    Description *description = argument;
    const Plan *plan = description->plan;
    Text *text = &description->text;
    double seconds = 0;
    put_copies(text, plan, true);
    for (size_t i = 0; i < plan->steps.count; i++) {
        put_step(description, plan->steps.items[i], (int)i + 1);
        seconds += plan->steps.items[i]->seconds;
    }
    put_copies(text, plan, false);
    fk_putf(text, "%d pass%s", (int)plan->steps.count, plan->steps.count == 1 ? "" : "es");
    if (description->desc.timed)
        put_time(text, seconds);
    fk_put(text, "; ");
    put_memory(text, plan);
    description->result = fk_text_string(text);
}

const char *fk_graph_plan(fk_graph *graph, const fk_plan_desc *desc, fk_error *error)
{
    if (!fk_graph_prepare(graph, error))
        return NULL;
    Description description = {.plan = graph->plan, .text.job = &graph->text};
    if (desc)
        description.desc = *desc;
    /* Drivers finish compiling in a program's first draw, which would count as its time. */
    if (description.desc.timed &&
        (!fk_plan_run(graph->plan, false, error) || !fk_plan_run(graph->plan, true, error)))
        return NULL;
    fk_arena_free(&graph->text.arena);
    graph->text = (Job){0};
    fk_graph_work(graph, &graph->text, describe, &description, error);
    return description.result;
}
