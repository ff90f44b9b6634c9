/* The plan as text for people. */
#include <stdio.h>

#include "generate/traits.h"
#include "graph/run/prepared.h"
#include "layout/layout.h"

typedef struct Description {
    const Prepared *prepared;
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

static void put_dispatch(Description *description, size_t index, int number)
{
    Text *text = &description->text;
    const Player *player = &description->prepared->player;
    const Dispatch *dispatch = player->plan->dispatches.items[index];
    const DispatchMember *members = dispatch->members.items;
    const fk_shader *shader = fk_player_shader(player, index);
    fk_putf(text, "%d. ", number);
    /* The kernels of one operator have the same label. */
    for (size_t i = 0; i < dispatch->members.count; i++)
        if (i == 0 || members[i].label != members[i - 1].label)
            fk_putf(text, "%s%s", i ? " + " : "", members[i].label);
    for (size_t i = 0; i < shader->output_count; i++) {
        fk_put(text, i ? " and " : " -> ");
        put_spec(text, &shader->outputs[i].spec);
    }
    fk_put(text, fk_shader_traits(shader)->has_blocks ? ", tuned" : "");
    if (dispatch->band.rows)
        fk_putf(text, ", in its place in %s", dispatch->band.label);
    if (shader->draw_count > 1)
        fk_putf(text, ", %d draws", shader->draw_count);
    fk_put(text, dispatch->blending ? ", then drawn as points" : "");
    fk_put(text, shader->may_fault ? ", with a checker" : "");
    if (description->desc.timed)
        put_time(text, player->runners[index].seconds);
    fk_put_char(text, '\n');
    if (description->desc.shaders)
        fk_putf(text, "\n%s\n", shader->fragment);
}

static void put_copies(Text *text, const Prepared *prepared, bool inputs)
{
    for (size_t i = 0; i < prepared->port_count; i++) {
        const Port *port = &prepared->ports[i];
        if (!port->is_copied || port->planned->value->is_input != inputs)
            continue;
        fk_putf(text, "copy %s the %s ", inputs ? "from" : "to", port->bound ? "bound" : "host's");
        put_spec(text, &fk_port_tensor(port)->spec);
        fk_put_char(text, '\n');
    }
}

static void put_memory(Text *text, const Prepared *prepared)
{
    size_t ports = 0, constants = 0, others = 0;
    for (size_t i = 0; i < prepared->port_count; i++) {
        const Port *port = &prepared->ports[i];
        ports += fk_spec_texture_bytes(&port->planned->spec) * (port->stand_in.name ? 2 : 1);
    }
    for (size_t i = 0; i < prepared->planned.plan.buffers.count; i++) {
        const Buffer *buffer = prepared->planned.plan.buffers.items[i];
        size_t bytes = fk_spec_texture_bytes(&buffer->spec);
        constants += buffer->is_kept && buffer->home ? bytes : 0;
        others += buffer->home == buffer && !buffer->is_spent ? bytes : 0;
    }
    for (size_t i = 0; prepared->shelved && i < prepared->planned.uploads.count; i++) {
        constants += fk_texture_size(&prepared->shelved[i]->texture);
        others += fk_texture_size(&prepared->shelved[i]->texture);
    }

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
    const Prepared *prepared = description->prepared;
    Text *text = &description->text;
    double seconds = 0;
    put_copies(text, prepared, true);
    int count = 0;
    for (size_t i = 0; i < prepared->planned.plan.dispatches.count; i++) {
        if (prepared->planned.plan.dispatches.items[i]->runs_once)
            continue;
        put_dispatch(description, i, ++count);
        seconds += prepared->player.runners[i].seconds;
    }
    put_copies(text, prepared, false);
    fk_putf(text, "%d pass%s", count, count == 1 ? "" : "es");
    if (description->desc.timed)
        put_time(text, seconds);
    fk_put(text, "; ");
    put_memory(text, prepared);
    description->result = fk_text_string(text);
}

const char *fk_graph_plan(fk_graph *graph, const fk_plan_desc *desc, fk_error *error)
{
    if (!fk_graph_prepare(graph, error))
        return NULL;
    DeviceGraph *on_device = fk_on_device(graph);
    Description description = {.prepared = &on_device->prepared, .text.job = &on_device->text};
    if (desc)
        description.desc = *desc;
    /* Drivers finish compiling in a program's first draw, which would count as its time. */
    if (description.desc.timed &&
        (!fk_prepared_run(on_device, false, error) || !fk_prepared_run(on_device, true, error)))
        return NULL;
    fk_arena_free(&on_device->text.arena);
    on_device->text = (Job){0};
    fk_graph_work(graph, &on_device->text, describe, &description, error);
    return description.result;
}
