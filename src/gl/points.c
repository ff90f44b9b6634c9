/* ES 1.00 has no gl_VertexID, so on every target an attribute counts through a chunk, and uniforms
 * say where the chunk starts. That also keeps each index small enough for a float. */
#include "gl/points.h"

#include <math.h>

#include "base/memory.h"
#include "gl/draw.h"
#include "gl/texels.h"

/* With `control` (0, 1, -0, 1) all but the NaNs become -0, which changes no sum. The bounds that
 * tell them are uniforms, so that no compiler can fold the test. */
#define VALUE_AT                                                                           \
    "uniform highp sampler2D values;\n"                                                    \
    "uniform vec4 control;\n"                                                              \
    "vec4 value_at(vec2 from) {\n"                                                         \
    "  vec4 v = texture(values, from);\n"                                                  \
    "  if (control.w == 0.0) return v;\n"                                                  \
    "  bvec4 is_number =\n"                                                                \
    "      bvec4(vec4(greaterThan(v, control.xxxx)) + vec4(lessThan(v, control.yyyy)));\n" \
    "  return vec4(is_number.x ? control.z : v.x, is_number.y ? control.z : v.y,\n"        \
    "              is_number.z ? control.z : v.z, is_number.w ? control.z : v.w);\n"       \
    "}\n"

/* `chunk` is the column and row of its first point, and the first texel of its copy. `sizes` has
 * that of the points' textures, and that of the totals. ES 1.00 has no flat varyings, and
 * interpolating an infinity may give NaN, so there the fragment is told where its value lies. */
static const char point_vertex[] =
    VALUE_AT "in float " VERTEX_ATTRIBUTE ";\n"
             "flat out vec4 cargo;\n"
             "uniform highp sampler2D places;\n"
             "uniform vec3 chunk;\n"
             "uniform vec4 sizes;\n"
             "void main() {\n"
             "  float x = chunk.x + " VERTEX_ATTRIBUTE " + 0.5, rows = floor(x / sizes.x);\n"
             "  vec2 from = vec2(x - rows * sizes.x, chunk.y + rows + 0.5) / sizes.xy;\n"
             "  float place = texture(places, from).r;\n"
             "  cargo = value_at(from);\n"
             "  if (control.w > 0.0 && cargo == vec4(0.0)) place = 0.0;\n"
             "#if __VERSION__ < 300\n"
             "  cargo = from.xyxy;\n"
             "#endif\n"
             "  float texel = place - 1.0 + chunk.z, row = floor(texel / sizes.z);\n"
             "  vec2 to = (vec2(texel - row * sizes.z, row) + 0.5) / sizes.zw;\n"
             "  gl_Position = vec4(place > 0.0 ? 2.0 * to - 1.0 : vec2(-4.0), 0.0, 1.0);\n"
             "  gl_PointSize = 1.0;\n"
             "}\n";

static const char point_fragment[] =
    "flat in vec4 cargo;\n"
    "#if __VERSION__ < 300\n" VALUE_AT "void main() { result = value_at(cargo.xy); }\n"
    "#else\n"
    "void main() { result = cargo; }\n"
    "#endif\n";

static const char filler_fragment[] = "uniform float identity;\n"
                                      "void main() { result = vec4(identity); }\n";

float fk_blend_identity(Blend blend)
{
    return blend == BLEND_ADD ? 0 : blend == BLEND_MIN ? INFINITY : -INFINITY;
}

static bool use_program(Gpu *gpu, GlProgram **program, const char *vertex, const char *fragment,
                        fk_error *error)
{
    if (!*program)
        *program = fk_program_build(&gpu->programs, vertex, fragment, error);
    if (*program)
        fk_program_use(&gpu->programs, *program);
    return *program != NULL;
}

/* glClearColor may clamp, and ES 2.0 has no other way to clear. */
static bool fill_totals(Gpu *gpu, const PointDraw *draw, fk_error *error)
{
    const GladGLContext *gl = &gpu->driver.gl;
    float identity = fk_blend_identity(draw->blend);
    if (draw->blend == BLEND_ADD)
        return fk_texture_clear(gpu, draw->totals, error);
    if (fk_driver_has(&gpu->driver, HAS_VERSION_3)) {
        if (!fk_framebuffer_bind(&gpu->framebuffers, &draw->totals, 1, error))
            return false;
        fk_state_scissor(&gpu->state, NULL);
        gl->ClearBufferfv(GL_COLOR, 0, (const GLfloat[]){identity, identity, identity, identity});
        return fk_driver_check(&gpu->driver, "clearing a texture", error);
    }
    GlProgram **filler = &gpu->points.filler;
    if (!use_program(gpu, filler, NULL, filler_fragment, error))
        return false;
    gl->Uniform1f(gl->GetUniformLocation((*filler)->name, "identity"), identity);
    Draw all = {*filler, .targets = &draw->totals, .target_count = 1};
    return fk_draw(gpu, &all, NULL, false, error);
}

static bool provide_numbers(Gpu *gpu, fk_error *error)
{
    if (gpu->points.numbers)
        return true;
    uint16_t *numbers = fk_allocate_zeroed(&gpu->allocator, POINTS_A_CHUNK, sizeof *numbers, error);
    if (!numbers)
        return false;
    for (int i = 0; i < POINTS_A_CHUNK; i++)
        numbers[i] = (uint16_t)i;
    const GladGLContext *gl = &gpu->driver.gl;
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    fk_state_set(&gpu->state,
                 &(GlSetting){SET_BUFFER, GL_ARRAY_BUFFER_BINDING, .ints = {(GLint)buffer}});
    gl->BufferData(GL_ARRAY_BUFFER, POINTS_A_CHUNK * sizeof *numbers, numbers, GL_STATIC_DRAW);
    fk_release(&gpu->allocator, numbers);
    if (!fk_driver_check(&gpu->driver, "creating a buffer", error)) {
        gl->DeleteBuffers(1, &buffer);
        return false;
    }
    gpu->points.numbers = buffer;
    return true;
}

static GLint locate(const Gpu *gpu, const char *uniform)
{
    return gpu->driver.gl.GetUniformLocation(gpu->points.program->name, uniform);
}

static void bind_textures(Gpu *gpu, const PointDraw *draw)
{
    const GladGLContext *gl = &gpu->driver.gl;
    float width = (float)draw->totals->width, height = (float)draw->totals->height;
    fk_texture_bind(&gpu->state, draw->places, 0);
    fk_texture_bind(&gpu->state, draw->values, 1);
    gl->Uniform1i(locate(gpu, "values"), 1);
    gl->Uniform4f(locate(gpu, "sizes"), (float)draw->places->width, (float)draw->places->height,
                  width, height);
    fk_state_set(&gpu->state,
                 &(GlSetting){SET_VIEWPORT, GL_VIEWPORT, .floats = {0, 0, width, height}});
}

static void draw_chunks(Gpu *gpu, const PointDraw *draw, GLenum equation, bool only_nans)
{
    const GladGLContext *gl = &gpu->driver.gl;
    GLint chunk = locate(gpu, "chunk");
    fk_state_blend(&gpu->state, equation);
    gl->Uniform4f(locate(gpu, "control"), 0, 1, -0.0f, only_nans);
    for (int first = 0, count; first < draw->count; first += count) {
        count = draw->count - first < POINTS_A_CHUNK ? draw->count - first : POINTS_A_CHUNK;
        int column = first % draw->places->width, row = first / draw->places->width;
        int copy = first / POINTS_A_CHUNK % draw->copies;
        gl->Uniform3f(chunk, (float)column, (float)row, (float)(copy * draw->cells));
        gl->DrawArrays(GL_POINTS, 0, count);
        gpu->stats.draws++;
    }
}

bool fk_draw_points(Gpu *gpu, const PointDraw *draw, fk_error *error)
{
    static const GLenum equations[] = {
        [BLEND_ADD] = GL_FUNC_ADD, [BLEND_MIN] = GL_MIN, [BLEND_MAX] = GL_MAX};
    /* Filling leaves the totals bound, with no scissor. */
    if (!provide_numbers(gpu, error) || !fill_totals(gpu, draw, error) ||
        !use_program(gpu, &gpu->points.program, point_vertex, point_fragment, error))
        return false;
    bind_textures(gpu, draw);
    fk_state_neutralise(&gpu->state, FOR_POINTS);
    fk_state_bind_numbers(&gpu->state, gpu->points.numbers);
    draw_chunks(gpu, draw, equations[draw->blend], false);
    /* The least or the greatest of a NaN and a number may be either, but their sum is NaN. */
    if (draw->blend != BLEND_ADD)
        draw_chunks(gpu, draw, GL_FUNC_ADD, true);
    fk_state_bind_numbers(&gpu->state, 0);
    fk_state_blend(&gpu->state, GL_NONE);
    /* Mesa does not unbind a pipeline, as the host's state may need, while a program is in use. */
    fk_state_set(&gpu->state, &(GlSetting){SET_PROGRAM, GL_CURRENT_PROGRAM, .ints = {0}});
    return fk_driver_check(&gpu->driver, "drawing points", error);
}
