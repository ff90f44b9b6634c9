#include "gl/objects/framebuffer.h"

#include "base/error.h"

void fk_framebuffers_destroy(Framebuffers *framebuffers)
{
    for (int i = 0; i < framebuffers->count; i++)
        framebuffers->state->driver->gl.DeleteFramebuffers(1, &framebuffers->items[i].name);
}

/* Mesa's queue of calls for Zink has room for ten render passes. With more it moves their records
 * while its other thread may be reading them, and the process crashes. A host's framebuffer may
 * come back between any two of ours. */
static void keep_queue_short(Framebuffers *framebuffers)
{
    enum { BINDINGS_A_FLUSH = 4 };
    const Driver *driver = framebuffers->state->driver;
    if (fk_driver_has(driver, HAS_ZINK) && ++framebuffers->bindings % BINDINGS_A_FLUSH == 0)
        driver->gl.Flush();
}

static void bind(Framebuffers *framebuffers, const Framebuffer *framebuffer)
{
    keep_queue_short(framebuffers);
    GLint name = (GLint)framebuffer->name;
    fk_state_set(framebuffers->state,
                 &(GlSetting){SET_FRAMEBUFFERS, GL_FRAMEBUFFER_BINDING, .ints = {name, name}});
}

static GLuint name_of(const Texture *target)
{
    return target ? target->name : 0;
}

/* `framebuffer` is bound. */
static void attach(Framebuffers *framebuffers, Framebuffer *framebuffer, Texture *const *targets,
                   int count)
{
    const GladGLContext *gl = &framebuffers->state->driver->gl;
    for (int i = 0; i < count || i < framebuffer->count; i++) {
        framebuffer->textures[i] = i < count ? name_of(targets[i]) : 0;
        GLenum attachment = GL_COLOR_ATTACHMENT0 + i;
        if (framebuffer->textures[i] && targets[i]->is_array)
            gl->FramebufferTextureLayer(GL_FRAMEBUFFER, attachment, targets[i]->name, 0, i);
        else
            gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D,
                                     framebuffer->textures[i], 0);
    }
    framebuffer->count = count;
}

static bool has_attachment(const Framebuffer *framebuffer, const Texture *texture)
{
    for (int i = 0; i < framebuffer->count; i++)
        if (framebuffer->textures[i] == texture->name)
            return true;
    return false;
}

void fk_framebuffers_forget(Framebuffers *framebuffers, const Texture *texture)
{
    for (int i = 0; i < framebuffers->count; i++) {
        Framebuffer *framebuffer = &framebuffers->items[i];
        if (!has_attachment(framebuffer, texture))
            continue;
        bind(framebuffers, framebuffer);
        attach(framebuffers, framebuffer, NULL, 0);
    }
}

static Framebuffer *find(Framebuffers *framebuffers, Texture *const *targets, int count)
{
    for (int i = 0; i < framebuffers->count; i++) {
        Framebuffer *framebuffer = &framebuffers->items[i];
        bool same = framebuffer->complete && framebuffer->count == count;
        for (int k = 0; same && k < count; k++)
            same = framebuffer->textures[k] == name_of(targets[k]);
        if (same)
            return framebuffer;
    }
    return NULL;
}

static void select_buffers(const Driver *driver, Texture *const *targets, int count)
{
    GLenum buffers[MAX_ATTACHMENTS];
    for (int i = 0; i < count; i++)
        buffers[i] = targets[i] ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    if (driver->limits.outputs > 1)
        driver->gl.DrawBuffers(count, buffers);
    /* The framebuffer may last have read a layer that it has no more. And GL 3.3 finds it
     * incomplete if it would read from an empty attachment. */
    if (fk_driver_has(driver, HAS_VERSION_3))
        driver->gl.ReadBuffer(GL_COLOR_ATTACHMENT0 + count - 1);
}

/* An empty one, else a new one, else one that is in use. */
static Framebuffer *take(Framebuffers *framebuffers)
{
    for (int i = 0; i < framebuffers->count; i++)
        if (framebuffers->items[i].count == 0)
            return &framebuffers->items[i];
    if (framebuffers->count < MAX_FRAMEBUFFERS) {
        for (int i = 0; i < FRAMEBUFFER_BATCH; i++)
            framebuffers->state->driver->gl.GenFramebuffers(
                1, &framebuffers->items[framebuffers->count++].name);
        return &framebuffers->items[framebuffers->count - FRAMEBUFFER_BATCH];
    }
    framebuffers->next = (framebuffers->next + 1) % MAX_FRAMEBUFFERS;
    return &framebuffers->items[framebuffers->next];
}

static bool build(Framebuffers *framebuffers, Texture *const *targets, int count, fk_error *error)
{
    const GladGLContext *gl = &framebuffers->state->driver->gl;
    Framebuffer *framebuffer = take(framebuffers);
    bind(framebuffers, framebuffer);
    attach(framebuffers, framebuffer, targets, count);
    select_buffers(framebuffers->state->driver, targets, count);

    const Texture *last = targets[count - 1];
    /* A probe or a trial has drawn to textures like any of ours. */
    bool is_trusted = framebuffers->state->driver->defers_errors;
    for (int i = 0; i < count; i++)
        is_trusted &= !targets[i] || !targets[i]->hosts;
    GLenum status =
        is_trusted ? GL_FRAMEBUFFER_COMPLETE : gl->CheckFramebufferStatus(GL_FRAMEBUFFER);
    framebuffer->complete = false;
    if (!fk_driver_check(framebuffers->state->driver, "attaching a texture", error))
        return false;
    framebuffer->complete = status == GL_FRAMEBUFFER_COMPLETE;
    return framebuffer->complete ||
           fk_error_set(error, FK_ERROR_UNSUPPORTED,
                        "the device cannot draw to or read from %s %s texture%s (framebuffer "
                        "status 0x%04X)",
                        last->hosts ? "the host's" : "an", fk_format_name(last->format),
                        count > 1 ? " together with the other outputs" : "", status);
}

bool fk_framebuffer_bind(Framebuffers *framebuffers, Texture *const *targets, int count,
                         fk_error *error)
{
    if (framebuffers->are_conditional)
        return fk_error_set(error, FK_ERROR_DEVICE,
                            "conditional rendering is active, and could drop our draws; end it "
                            "before this call");
    Texture *layers[MAX_ATTACHMENTS];
    if (count == 1 && targets[0]->layers > 1) {
        count = targets[0]->layers;
        for (int i = 0; i < count; i++)
            layers[i] = targets[0];
        targets = layers;
    }

    /* Level 0 of a host's texture can be attached only while it is the base level. */
    bool any_hosts = false;
    for (int i = 0; i < count; i++) {
        if (!targets[i] || !targets[i]->hosts)
            continue;
        fk_texture_bind(framebuffers->state, targets[i], 0);
        any_hosts = true;
    }
    Framebuffer *framebuffer = find(framebuffers, targets, count);
    if (!framebuffer)
        return build(framebuffers, targets, count, error);
    bind(framebuffers, framebuffer);
    /* The host may have deleted its texture and given the name to another. */
    if (any_hosts)
        attach(framebuffers, framebuffer, targets, count);
    return true;
}
