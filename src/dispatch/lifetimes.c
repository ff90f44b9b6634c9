#include "dispatch/lifetimes.h"

#include "layout/layout.h"

static bool have_like_textures(const fk_spec *a, const fk_spec *b)
{
    return a->width == b->width && a->height == b->height && a->format == b->format &&
           fk_layout_layers(a->layout) == fk_layout_layers(b->layout) &&
           fk_layout_is_general(a->layout) == fk_layout_is_general(b->layout);
}

static Buffer *take_home(Buffers *vacant, Buffer *buffer)
{
    for (size_t i = vacant->count; i-- > 0;) {
        Buffer *home = vacant->items[i];
        if (have_like_textures(&home->spec, &buffer->spec)) {
            vacant->items[i] = vacant->items[--vacant->count];
            return home;
        }
    }
    return buffer;
}

static void house(Buffers *vacant, Buffers buffers)
{
    for (size_t i = 0; i < buffers.count; i++) {
        Buffer *buffer = buffers.items[i];
        if (!buffer->is_given && !buffer->home) /* An earlier band may have given it one. */
            buffer->home = take_home(vacant, buffer);
    }
}

static void vacate(Plan *plan, Buffers *vacant, Buffers buffers, const Dispatch *dispatch)
{
    for (size_t i = 0; i < buffers.count; i++) {
        Buffer *buffer = buffers.items[i];
        if (buffer->is_given || buffer->is_kept || buffer->last_user != dispatch)
            continue;
        buffer->last_user = NULL; /* A dispatch may read it twice. */
        PUSH(&plan->job, *vacant, buffer->home);
    }
}

/* A draw cannot write to several parts of one texture. */
static void add_layers(Plan *plan, Dispatch *dispatch)
{
    Buffer layer = {.spec = dispatch->shader->outputs[0].spec,
                    .title = "a layer of a tensor",
                    .last_user = dispatch};
    int count = fk_stacked_layers(layer.spec.layout, dispatch->shader->target);
    layer.spec.layout = FK_LAYOUT_AUTO;
    for (int i = 0; count > 1 && i < count; i++)
        PUSH(&plan->job, dispatch->layers, fk_plan_add_buffer(plan, layer));
}

/* What a run reads, but does not write, must be there for the next. */
static void note_uses(const Dispatch *dispatch)
{
    for (size_t i = 0; i < dispatch->inputs.count; i++) {
        Buffer *buffer = dispatch->inputs.items[i];
        if (!buffer->last_user && !buffer->is_given) {
            buffer->is_uploaded = true;
            buffer->home = buffer;
        }
        bool is_from_setup = !buffer->last_user || buffer->last_user->runs_once;
        buffer->is_kept |= is_from_setup && !dispatch->runs_once;
        buffer->last_user = dispatch;
    }
    for (size_t i = 0; i < dispatch->outputs.count; i++)
        dispatch->outputs.items[i]->last_user = dispatch;
}

/* Returns the homes that are vacant in the end. */
static Buffers assign(Plan *plan, bool setup)
{
    Buffers vacant = {0};
    for (size_t i = 0; i < plan->dispatches.count; i++) {
        Dispatch *dispatch = plan->dispatches.items[i];
        if (dispatch->runs_once != setup)
            continue;
        add_layers(plan, dispatch);
        /* A stack is written once the inputs have been read, so it can take the place of one. */
        house(&vacant, dispatch->layers.count ? dispatch->layers : dispatch->outputs);
        vacate(plan, &vacant, dispatch->inputs, dispatch);
        if (dispatch->layers.count)
            house(&vacant, dispatch->outputs);
        vacate(plan, &vacant, dispatch->layers, dispatch);
        vacate(plan, &vacant, dispatch->outputs, dispatch);
    }
    return vacant;
}

void fk_plan_textures(Plan *plan)
{
    for (size_t i = 0; i < plan->dispatches.count; i++)
        note_uses(plan->dispatches.items[i]);
    Buffers spent = assign(plan, true);
    for (size_t i = 0; i < spent.count; i++)
        spent.items[i]->is_spent = true;
    assign(plan, false);
}
