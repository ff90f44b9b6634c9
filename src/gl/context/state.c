#include "gl/context/state.h"

#include <string.h>

#include "base/memory.h"
#include "gl/context/webgl.h"

/* Neutral state ------------------------------------------------------------------------------ */

typedef struct Neutral {
    GlActivity activity;
    unsigned needs;
    GlSetting setting;
} Neutral;

#define OFF(name)                           \
    {                                       \
        SET_ENABLE, name, .ints = { false } \
    }
#define STORE(name, value)                       \
    {                                            \
        SET_PIXEL_STORE, name, .ints = { value } \
    }

/* Transform feedback is first, so that it resumes only once the host's program is back. Depth,
 * stencil and multisample state matter only for showing: GL skips those steps for a framebuffer
 * that has no such buffer, and ours have none. */
static const Neutral neutral_table[] = {
    {FOR_DRAWING, HAS_FEEDBACK_PAUSE, {SET_FEEDBACK_RUNNING, GL_NONE, .ints = {false}}},
    {FOR_DRAWING, 0, OFF(GL_SCISSOR_TEST)},
    {FOR_DRAWING, 0, OFF(GL_BLEND)},
    {FOR_DRAWING, 0, OFF(GL_DITHER)},
    {FOR_DRAWING, 0, OFF(GL_CULL_FACE)},
    {FOR_DRAWING, 0, OFF(GL_SAMPLE_ALPHA_TO_COVERAGE)}, /* Some drivers apply it regardless. */
    {FOR_DRAWING, 0, {SET_COLOR_MASK, GL_COLOR_WRITEMASK, .ints = {true, true, true, true}}},
    {FOR_DRAWING, 0, {SET_FRONT_FACE, GL_FRONT_FACE, .ints = {GL_CCW}}},
    {FOR_DRAWING, HAS_VERSION_3, OFF(GL_RASTERIZER_DISCARD)},
    {FOR_DRAWING, HAS_DESKTOP, OFF(GL_COLOR_LOGIC_OP)},
    {FOR_DRAWING, HAS_DESKTOP, OFF(GL_POLYGON_SMOOTH)},
    {FOR_DRAWING, HAS_CLIP_CONTROL, {SET_CLIP_ORIGIN, GL_CLIP_ORIGIN, .ints = {GL_LOWER_LEFT}}},
    {FOR_DRAWING,
     HAS_POLYGON_MODE,
     {SET_POLYGON_MODE, GL_POLYGON_MODE, .ints = {GL_FILL, GL_FILL}}},
    {FOR_DRAWING, HAS_FIXED_FUNCTION, OFF(GL_ALPHA_TEST)},
    {FOR_DRAWING, HAS_FIXED_FUNCTION, OFF(GL_POLYGON_STIPPLE)},
    {FOR_DRAWING,
     HAS_FIXED_FUNCTION,
     {SET_CLAMP, GL_CLAMP_FRAGMENT_COLOR, .ints = {GL_FIXED_ONLY}}},

    {FOR_POINTS, HAS_DESKTOP, {SET_ENABLE, GL_PROGRAM_POINT_SIZE, .ints = {true}}},
    {FOR_POINTS, HAS_FIXED_FUNCTION, OFF(GL_POINT_SMOOTH)},
    {FOR_POINTS, HAS_FIXED_FUNCTION, OFF(GL_POINT_SPRITE)},

    {FOR_SHOWING, 0, OFF(GL_DEPTH_TEST)},
    {FOR_SHOWING, 0, OFF(GL_STENCIL_TEST)},
    {FOR_SHOWING, 0, OFF(GL_SAMPLE_COVERAGE)},
    {FOR_SHOWING, HAS_SAMPLE_MASK, OFF(GL_SAMPLE_MASK)},
    {FOR_SHOWING, HAS_DESKTOP, OFF(GL_SAMPLE_ALPHA_TO_ONE)},
    {FOR_SHOWING, HAS_DESKTOP, OFF(GL_FRAMEBUFFER_SRGB)},

    {FOR_UPLOADING, 0, STORE(GL_UNPACK_ALIGNMENT, 1)},
    {FOR_UPLOADING, HAS_UNPACK_SUBIMAGE, STORE(GL_UNPACK_ROW_LENGTH, 0)},
    {FOR_UPLOADING, HAS_UNPACK_SUBIMAGE, STORE(GL_UNPACK_SKIP_ROWS, 0)},
    {FOR_UPLOADING, HAS_UNPACK_SUBIMAGE, STORE(GL_UNPACK_SKIP_PIXELS, 0)},
    {FOR_UPLOADING, HAS_DESKTOP, STORE(GL_UNPACK_SWAP_BYTES, false)},
    {FOR_UPLOADING, HAS_WEBGL, STORE(GL_UNPACK_FLIP_Y_WEBGL, false)},
    {FOR_UPLOADING, HAS_WEBGL, STORE(GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL, false)},
    {FOR_UPLOADING, HAS_PIXEL_BUFFERS, {SET_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, .ints = {0}}},

    {FOR_READING, 0, STORE(GL_PACK_ALIGNMENT, 1)},
    {FOR_READING, HAS_PACK_SUBIMAGE, STORE(GL_PACK_ROW_LENGTH, 0)},
    {FOR_READING, HAS_PACK_SUBIMAGE, STORE(GL_PACK_SKIP_ROWS, 0)},
    {FOR_READING, HAS_PACK_SUBIMAGE, STORE(GL_PACK_SKIP_PIXELS, 0)},
    {FOR_READING, HAS_PACK_INVERT, STORE(GL_PACK_INVERT_MESA, false)},
    {FOR_READING, HAS_PACK_REVERSE, STORE(GL_PACK_REVERSE_ROW_ORDER_ANGLE, false)},
    {FOR_READING, HAS_DESKTOP, STORE(GL_PACK_SWAP_BYTES, false)},
    {FOR_READING, HAS_DESKTOP, {SET_CLAMP, GL_CLAMP_READ_COLOR, .ints = {GL_FIXED_ONLY}}},
    {FOR_READING, HAS_PIXEL_BUFFERS, {SET_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, .ints = {0}}},

    {FOR_QUERYING, HAS_QUERY_BUFFERS, {SET_BUFFER, GL_QUERY_BUFFER_BINDING, .ints = {0}}},
};

enum { MAX_CLIP_DISTANCES = 16 };

static void add(NeutralSettings *list, GlSetting setting)
{
    list->items[list->count++] = setting;
}

/* A setting that the host can give several values is preserved one value at a time. */
static void add_row(GlState *state, const Neutral *row)
{
    const Driver *driver = state->driver;
    GlSetting setting = row->setting;
    int indices = 0;
    if (setting.name == GL_BLEND || setting.name == GL_COLOR_WRITEMASK)
        indices = fk_driver_has(driver, HAS_INDEXED_BLENDING) ? driver->limits.outputs : 0;
    else if (setting.name == GL_SCISSOR_TEST)
        indices = fk_driver_has(driver, HAS_VIEWPORT_ARRAY);
    if (indices == 0 || state->mode != STATE_PRESERVE) {
        add(&state->neutral[row->activity], setting);
        return;
    }
    setting.kind = setting.kind == SET_ENABLE ? SET_ENABLE_AT : SET_COLOR_MASK_AT;
    for (; setting.index < (GLuint)indices; setting.index++)
        add(&state->neutral[row->activity], setting);
}

static void add_clip_distances(NeutralSettings *list, GLint count)
{
    for (GLint i = 0; i < count && i < MAX_CLIP_DISTANCES; i++)
        add(list, (GlSetting)OFF(GL_CLIP_DISTANCE0 + i));
}

static void add_pixel_transfer(NeutralSettings *list)
{
    const GLenum ones[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE};
    const GLenum zeros[] = {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS, GL_MAP_COLOR};
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        add(list, (GlSetting){SET_PIXEL_TRANSFER, ones[i], .floats = {1}});
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        add(list, (GlSetting){SET_PIXEL_TRANSFER, zeros[i], .floats = {0}});
}

void fk_state_init(GlState *state, Driver *driver, StateMode mode)
{
    state->driver = driver;
    state->mode = mode;
    for (size_t i = 0; i < COUNT_OF(neutral_table); i++)
        if (fk_driver_has(driver, neutral_table[i].needs))
            add_row(state, &neutral_table[i]);
    if (fk_driver_has(driver, HAS_CLIP_DISTANCES))
        add_clip_distances(&state->neutral[FOR_DRAWING],
                           fk_driver_integer(driver, GL_MAX_CLIP_DISTANCES));
    if (fk_driver_has(driver, HAS_FIXED_FUNCTION)) {
        add_pixel_transfer(&state->neutral[FOR_UPLOADING]);
        add_pixel_transfer(&state->neutral[FOR_READING]);
    }
}

/* Changing state ----------------------------------------------------------------------------- */

static bool is_saved(const GlState *state, const GlSetting *setting)
{
    for (int i = 0; i < state->saved_count; i++)
        if (state->saved[i].name == setting->name && state->saved[i].index == setting->index)
            return true;
    return false;
}

void fk_state_set(GlState *state, const GlSetting *setting)
{
    if (state->mode == STATE_PRESERVE && !is_saved(state, setting)) {
        GlSetting hosts = fk_setting_read(state->driver, setting);
        /* A remote driver answers from its notes, which no result should depend on. */
        if (!state->driver->remote && memcmp(hosts.ints, setting->ints, sizeof hosts.ints) == 0)
            return;
        state->saved[state->saved_count++] = hosts;
    }
    fk_setting_apply(state->driver, setting);
}

void fk_state_neutralise(GlState *state, GlActivity activity)
{
    NeutralSettings *list = &state->neutral[activity];
    if (list->applied)
        return;
    list->applied = true;
    for (int i = 0; i < list->count; i++)
        fk_state_set(state, &list->items[i]);
}

void fk_state_scissor(GlState *state, const Box *box)
{
    fk_state_neutralise(state, FOR_DRAWING);
    if (!box && !state->scissored)
        return;
    state->scissored = box != NULL;
    bool indexed = fk_driver_has(state->driver, HAS_VIEWPORT_ARRAY);
    fk_state_set(state, &(GlSetting){indexed ? SET_ENABLE_AT : SET_ENABLE, GL_SCISSOR_TEST,
                                     .ints = {state->scissored}});
    if (box)
        fk_state_set(state, &(GlSetting){SET_SCISSOR, GL_SCISSOR_BOX,
                                         .ints = {box->x, box->y, box->width, box->height}});
}

/* Sets a neutral setting anew, for each index that it has. */
static void override(GlState *state, GlActivity activity, GLenum name, const GLint ints[4])
{
    fk_state_neutralise(state, activity);
    const NeutralSettings *list = &state->neutral[activity];
    for (int i = 0; i < list->count; i++) {
        GlSetting setting = list->items[i];
        memcpy(setting.ints, ints, sizeof setting.ints);
        if (setting.name == name)
            fk_state_set(state, &setting);
    }
}

void fk_state_keep_channels(GlState *state, unsigned channels)
{
    GLint written[4];
    for (int i = 0; i < 4; i++)
        written[i] = !(channels >> i & 1);
    override(state, FOR_DRAWING, GL_COLOR_WRITEMASK, written);
}

void fk_state_blend(GlState *state, GLenum equation)
{
    override(state, FOR_DRAWING, GL_BLEND, (const GLint[4]){equation != GL_NONE});
    if (equation == GL_NONE)
        return;
    fk_state_set(state, &(GlSetting){SET_BLEND_EQUATIONS, GL_BLEND_EQUATION_RGB,
                                     .ints = {(GLint)equation, (GLint)equation}});
    fk_state_set(state, &(GlSetting){SET_BLEND_FACTORS, GL_BLEND_SRC_RGB,
                                     .ints = {GL_ONE, GL_ONE, GL_ONE, GL_ONE}});
}

/* Textures ----------------------------------------------------------------------------------- */

static const struct {
    GLenum name;
    GLfloat value;
    unsigned needs;
    bool of_external; /* An external texture has it too. */
} texture_parameters[TEXTURE_PARAMETER_COUNT] = {
    {GL_TEXTURE_MIN_FILTER, GL_NEAREST, 0, true},
    {GL_TEXTURE_MAG_FILTER, GL_NEAREST, 0, true},
    {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE, 0, true},
    {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE, 0, true},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, 1, HAS_ANISOTROPY, false},
    {GL_TEXTURE_BASE_LEVEL, 0, HAS_VERSION_3, false},
    {GL_TEXTURE_COMPARE_MODE, GL_NONE, HAS_VERSION_3, false},
    {GL_TEXTURE_SWIZZLE_R, GL_RED, HAS_SWIZZLE, false},
    {GL_TEXTURE_SWIZZLE_G, GL_GREEN, HAS_SWIZZLE, false},
    {GL_TEXTURE_SWIZZLE_B, GL_BLUE, HAS_SWIZZLE, false},
    {GL_TEXTURE_SWIZZLE_A, GL_ALPHA, HAS_SWIZZLE, false},
};

static GLenum binding_of(GLenum target)
{
    switch (target) {
    case GL_TEXTURE_2D_ARRAY: return GL_TEXTURE_BINDING_2D_ARRAY;
    case GL_TEXTURE_EXTERNAL_OES: return GL_TEXTURE_BINDING_EXTERNAL_OES;
    default: return GL_TEXTURE_BINDING_2D;
    }
}

void fk_state_bind_texture(GlState *state, int unit, GLuint texture, GLenum target)
{
    /* Even reading a unit's binding changes the active unit. */
    const GlSetting active = {SET_ACTIVE_TEXTURE, GL_ACTIVE_TEXTURE, .ints = {0}};
    if (state->mode == STATE_PRESERVE && !is_saved(state, &active))
        state->saved[state->saved_count++] = fk_setting_read(state->driver, &active);

    if (state->mode != STATE_OWN && fk_driver_has(state->driver, HAS_VERSION_3))
        fk_state_set(state, &(GlSetting){SET_SAMPLER, GL_SAMPLER_BINDING, .index = (GLuint)unit});
    fk_state_set(state, &(GlSetting){SET_TEXTURE, binding_of(target), .ints = {(GLint)texture},
                                     .index = (GLuint)unit});
}

void fk_state_borrow_texture(GlState *state, GLuint texture, GLenum target, Loan *loan)
{
    if (loan->open)
        return;
    *loan = (Loan){.next = state->loans, .open = true, .target = target, .texture = texture};
    state->loans = loan;

    const GladGLContext *gl = &state->driver->gl;
    for (int i = 0; i < TEXTURE_PARAMETER_COUNT; i++) {
        GLenum name = texture_parameters[i].name;
        GLfloat ours = loan->parameters[i] = texture_parameters[i].value;
        if (!fk_driver_has(state->driver, texture_parameters[i].needs) ||
            (target == GL_TEXTURE_EXTERNAL_OES && !texture_parameters[i].of_external))
            continue;
        if (state->mode == STATE_PRESERVE)
            gl->GetTexParameterfv(target, name, &loan->parameters[i]);
        if (state->mode != STATE_PRESERVE || loan->parameters[i] != ours)
            gl->TexParameterf(target, name, ours);
    }
}

static void return_texture(GlState *state, Loan *loan)
{
    loan->open = false;
    bool bound = false;
    for (int i = 0; i < TEXTURE_PARAMETER_COUNT; i++) {
        if (loan->parameters[i] == texture_parameters[i].value)
            continue;
        if (!bound)
            fk_state_bind_texture(state, 0, loan->texture, loan->target);
        bound = true;
        state->driver->gl.TexParameterf(loan->target, texture_parameters[i].name,
                                        loan->parameters[i]);
    }
}

/* Vertices ----------------------------------------------------------------------------------- */

static VertexAttribute read_attribute(const Driver *driver)
{
    const GladGLContext *gl = &driver->gl;
    VertexAttribute attribute = {0};
    gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &attribute.enabled);
    gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &attribute.buffer);
    gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_SIZE, &attribute.size);
    gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_TYPE, &attribute.type);
    gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, &attribute.normalized);
    gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &attribute.stride);
    if (fk_driver_has(driver, HAS_INSTANCING))
        gl->GetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &attribute.divisor);
    gl->GetVertexAttribPointerv(0, GL_VERTEX_ATTRIB_ARRAY_POINTER, &attribute.pointer);
    return attribute;
}

static void bind_array_buffer(GlState *state, GLint buffer)
{
    fk_state_set(state, &(GlSetting){SET_BUFFER, GL_ARRAY_BUFFER_BINDING, .ints = {buffer}});
}

static void set_attribute(GlState *state, const VertexAttribute *attribute)
{
    const GladGLContext *gl = &state->driver->gl;
    bind_array_buffer(state, attribute->buffer);
    gl->VertexAttribPointer(0, attribute->size, (GLenum)attribute->type,
                            (GLboolean)attribute->normalized, attribute->stride,
                            attribute->pointer);
    if (fk_driver_has(state->driver, HAS_INSTANCING))
        gl->VertexAttribDivisor(0, (GLuint)attribute->divisor);
    (attribute->enabled ? gl->EnableVertexAttribArray : gl->DisableVertexAttribArray)(0);
}

static void create_vertices(GlState *state)
{
    static const GLfloat plain[CORNERS_A_WIDENING][4] = {
        [FIRST_OF_STRIP] = {-1, -1, 0, 0},    {1, -1, 1, 0}, {-1, 1, 0, 1}, {1, 1, 1, 1},
        [FIRST_OF_TRIANGLE] = {-1, -1, 0, 0}, {1, -1, 2, 0}, {-1, 1, 0, 2}};
    GLfloat corners[WIDENINGS][CORNERS_A_WIDENING][4];
    for (int widening = 0; widening < WIDENINGS; widening++)
        memcpy(corners[widening], plain, sizeof plain);
    for (int i = 0; i < CORNERS_A_WIDENING; i++) {
        corners[WIDEN_ACROSS][i][2] *= LEAST_SAFE_SIDE;
        corners[WIDEN_DOWN][i][3] *= LEAST_SAFE_SIDE;
    }
    const GladGLContext *gl = &state->driver->gl;
    gl->GenBuffers(1, &state->vertex_buffer);
    bind_array_buffer(state, (GLint)state->vertex_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    if (fk_driver_has(state->driver, HAS_VERTEX_ARRAYS))
        gl->GenVertexArrays(1, &state->vertex_array);
}

static void feed(GlState *state, GLuint buffer, GLint size, GLint type)
{
    set_attribute(state, &(VertexAttribute){
                             .enabled = true, .buffer = (GLint)buffer, .size = size, .type = type});
}

void fk_state_bind_vertices(GlState *state)
{
    if (state->vertices_bound)
        return;
    state->vertices_bound = true;
    bool first = !state->vertex_buffer;
    if (first)
        create_vertices(state);
    if (state->vertex_array)
        fk_state_set(state, &(GlSetting){SET_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING,
                                         .ints = {(GLint)state->vertex_array}});
    else if (state->mode == STATE_PRESERVE)
        state->attribute = read_attribute(state->driver);
    if (first || !state->vertex_array)
        feed(state, state->vertex_buffer, 4, GL_FLOAT);
}

void fk_state_bind_numbers(GlState *state, GLuint buffer)
{
    fk_state_bind_vertices(state);
    if (buffer)
        feed(state, buffer, 1, GL_UNSIGNED_SHORT);
    else
        feed(state, state->vertex_buffer, 4, GL_FLOAT);
}

static void unbind_vertices(GlState *state)
{
    state->vertices_bound = false;
    if (state->mode == STATE_PRESERVE && !state->vertex_array)
        set_attribute(state, &state->attribute);
    /* A host that knows nothing of vertex arrays would go on to set its attributes in ours. */
    else if (state->mode == STATE_OVERWRITE && state->vertex_array)
        state->driver->gl.BindVertexArray(0);
}

void fk_state_release(GlState *state)
{
    const GladGLContext *gl = &state->driver->gl;
    gl->DeleteBuffers(1, &state->vertex_buffer);
    if (state->vertex_array)
        gl->DeleteVertexArrays(1, &state->vertex_array);
}

/* Calls -------------------------------------------------------------------------------------- */

void fk_state_begin(GlState *state)
{
    state->is_open = true;
    if (state->mode != STATE_OWN && !state->driver->remote)
        state->pending_error = fk_driver_take_error(state->driver);
}

void fk_state_end(GlState *state)
{
    state->is_open = false;
    if (state->mode == STATE_OWN)
        return;
    for (; state->loans; state->loans = state->loans->next)
        return_texture(state, state->loans);
    if (state->vertices_bound)
        unbind_vertices(state);
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        state->neutral[activity].applied = false;
    if (state->mode != STATE_PRESERVE)
        return;

    while (state->saved_count > 0)
        fk_setting_apply(state->driver, &state->saved[--state->saved_count]);
    if (state->driver->remote)
        return;
    fk_driver_take_error(state->driver);
    fk_driver_raise(state->driver, state->pending_error);
}
