#include "gl/objects/program.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

enum { MAX_UNUSED_PROGRAMS = 128, MAX_OWN_TEXT_BYTES = 4096 };

/* Compiling ---------------------------------------------------------------------------------- */

static void delete_objects(Programs *programs, GlProgram *program)
{
    const GladGLContext *gl = &programs->state->driver->gl;
    if (program->pipeline)
        gl->DeleteProgramPipelines(1, &program->pipeline);
    gl->DeleteShader(program->pending);
    gl->DeleteProgram(program->name);
    program->pipeline = program->pending = program->name = 0;
}

static void add_first_lines(const Driver *driver, GLenum stage, const char *body,
                            char text[MAX_OWN_TEXT_BYTES])
{
    const char *dialect = stage == GL_VERTEX_SHADER ? "" : "out vec4 result;\n";
    if (driver->target == FK_TARGET_ES100)
        dialect = stage == GL_VERTEX_SHADER ? "#define in attribute\n#define out varying\n"
                                              "#define flat\n#define texture texture2D\n"
                                            : "#define in varying\n#define result gl_FragColor\n"
                                              "#define flat\n#define texture texture2D\n";
    snprintf(text, MAX_OWN_TEXT_BYTES, "%sprecision highp float;\nprecision highp int;\n%s%s",
             fk_version_line(driver), dialect, body);
}

static bool is_separable(const Programs *programs, const GlProgram *program)
{
    return !program->vertex && fk_driver_has(programs->state->driver, HAS_SEPARATE_PROGRAMS);
}

static ALWAYS_INLINE bool is_to_be_stored(const Programs *programs, const GlProgram *program)
{
    return fk_programs_have_cache(programs) && program->caching == CACHING_WANTED;
}

static void attach_own_vertex_shader(const Driver *driver, const GlProgram *program)
{
    char text[MAX_OWN_TEXT_BYTES];
    add_first_lines(driver, GL_VERTEX_SHADER, program->vertex, text);
    GLuint shader = fk_start_shader(driver, GL_VERTEX_SHADER, text);
    driver->gl.AttachShader(program->name, shader);
    driver->gl.DeleteShader(shader);
}

static bool start(Programs *programs, GlProgram *program, fk_error *error)
{
    const GladGLContext *gl = &programs->state->driver->gl;
    program->pending =
        fk_start_shader(programs->state->driver, GL_FRAGMENT_SHADER, program->fragment);
    program->name = gl->CreateProgram();
    gl->AttachShader(program->name, program->pending);
    if (is_separable(programs, program)) {
        gl->ProgramParameteri(program->name, GL_PROGRAM_SEPARABLE, GL_TRUE);
    } else {
        if (program->vertex)
            attach_own_vertex_shader(programs->state->driver, program);
        else
            gl->AttachShader(program->name, programs->vertex.shader);
        gl->BindAttribLocation(program->name, 0, VERTEX_ATTRIBUTE);
    }
    if (is_to_be_stored(programs, program))
        fk_binary_request(programs->state->driver, program->name);
    gl->LinkProgram(program->name);
    programs->stats->compiles++;
    if (fk_driver_check(programs->state->driver, "compiling a shader", error))
        return true;
    delete_objects(programs, program);
    return false;
}

static bool reject(Programs *programs, const GlProgram *program, fk_error *error)
{
    const GladGLContext *gl = &programs->state->driver->gl;
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(program->pending, GL_COMPILE_STATUS, &compiled);
    char log[sizeof error->message] = "";
    if (compiled)
        gl->GetProgramInfoLog(program->name, sizeof log, NULL, log);
    else
        gl->GetShaderInfoLog(program->pending, sizeof log, NULL, log);
    return fk_driver_check(programs->state->driver, "compiling a shader", error) &&
           fk_error_set(error, FK_ERROR_COMPILE, "%s", *log ? log : "the driver gives no reason");
}

static bool join(Programs *programs, GlProgram *program, fk_error *error)
{
    Driver *driver = programs->state->driver;
    if (is_separable(programs, program))
        program->pipeline = fk_vertex_shader_join(&programs->vertex, driver, program->name);
    return fk_driver_check(driver, "linking a program", error);
}

static bool finish(Programs *programs, GlProgram *program, fk_error *error)
{
    Driver *driver = programs->state->driver;
    GLint linked = GL_FALSE;
    driver->gl.GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked)
        return reject(programs, program, error);
    driver->gl.DeleteShader(program->pending);
    program->pending = 0;
    return join(programs, program, error);
}

bool fk_program_wait(Programs *programs, GlProgram *program, fk_error *error)
{
    /* Another user has met a failure, and this one needs the log too. */
    if (!program->name && !start(programs, program, error))
        return false;
    if (!program->pending || finish(programs, program, error))
        return true;
    delete_objects(programs, program);
    return false;
}

/* Binaries ----------------------------------------------------------------------------------- */

static void restore(Programs *programs, GlProgram *program)
{
    program->name =
        fk_binary_restore(&programs->binaries, programs->state->driver, program->fragment);
    program->caching = program->name ? CACHING_RESTORED : CACHING_WANTED;
    if (program->name && !join(programs, program, NULL))
        fk_program_disown_binary(programs, program);
}

void fk_program_approve(Programs *programs, GlProgram *program)
{
    if (is_to_be_stored(programs, program))
        fk_binary_keep(&programs->binaries, programs->state->driver, program->fragment,
                       program->name);
    program->caching = CACHING_NONE;
}

void fk_program_disown_binary(Programs *programs, GlProgram *program)
{
    delete_objects(programs, program);
    program->caching = CACHING_WANTED;
    programs->stats->cache_hits--;
    programs->stats->cache_rejections++;
}

/* The list ----------------------------------------------------------------------------------- */

static GlProgram *create(Programs *programs, const char *fragment, size_t size, fk_error *error)
{
    GlProgram *program =
        fk_allocate_zeroed(programs->allocator, 1, sizeof *program + size + 1, error);
    if (!program)
        return NULL;
    program->size = size;
    memcpy(program->fragment, fragment, size + 1);
    return program;
}

static bool has_text(const GlProgram *program, const char *fragment, size_t size)
{
    return program->size == size && memcmp(program->fragment, fragment, size) == 0;
}

bool fk_program_is_cached(const Programs *programs, const char *fragment)
{
    size_t size = strlen(fragment);
    const GlProgram *program = programs->first;
    while (program && !has_text(program, fragment, size))
        program = program->next;
    return program && program->name;
}

/* Takes it out of the list. */
static GlProgram *take_cached(Programs *programs, const char *fragment, size_t size)
{
    for (GlProgram **link = &programs->first; *link; link = &(*link)->next) {
        GlProgram *program = *link;
        if (has_text(program, fragment, size)) {
            *link = program->next;
            return program;
        }
    }
    return NULL;
}

static void trim(Programs *programs)
{
    int unused = 0;
    for (GlProgram **link = &programs->first; *link;) {
        GlProgram *program = *link;
        if (program->users == 0 && (!program->name || ++unused > MAX_UNUSED_PROGRAMS)) {
            *link = program->next;
            delete_objects(programs, program);
            fk_release(programs->allocator, program);
        } else {
            link = &program->next;
        }
    }
}

static GlProgram *acquire(Programs *programs, const char *vertex, const char *fragment, bool is_own,
                          fk_error *error)
{
    size_t size = strlen(fragment);
    GlProgram *program = take_cached(programs, fragment, size);
    if (!program)
        program = create(programs, fragment, size, error);
    if (!program)
        return NULL;
    trim(programs);
    program->vertex = vertex;
    program->next = programs->first;
    programs->first = program;
    if (fk_programs_have_cache(programs) && !is_own && !program->name)
        restore(programs, program);
    if (!program->name && !start(programs, program, error))
        return NULL;
    program->users++;
    return program;
}

GlProgram *fk_program_acquire(Programs *programs, const char *fragment, fk_error *error)
{
    return acquire(programs, NULL, fragment, false, error);
}

GlProgram *fk_program_build(Programs *programs, const char *vertex, const char *fragment,
                            fk_error *error)
{
    char text[MAX_OWN_TEXT_BYTES];
    add_first_lines(programs->state->driver, GL_FRAGMENT_SHADER, fragment, text);
    GlProgram *program = acquire(programs, vertex, text, true, error);
    if (program && fk_program_wait(programs, program, error))
        return program;
    fk_program_release(program);
    return NULL;
}

void fk_program_release(GlProgram *program)
{
    if (program)
        program->users--;
}

/* Binding a pipeline anew makes the driver validate it anew, which costs more than asking. */
static bool is_pipeline_in_use(const Driver *driver, const GlProgram *program)
{
    return program->pipeline && !fk_driver_integer(driver, GL_CURRENT_PROGRAM) &&
           fk_driver_integer(driver, GL_PROGRAM_PIPELINE_BINDING) == (GLint)program->pipeline;
}

void fk_program_use(Programs *programs, const GlProgram *program)
{
    fk_state_neutralise(programs->state, FOR_DRAWING);
    if (is_pipeline_in_use(programs->state->driver, program))
        return;
    /* A program in use would hide the pipeline. */
    GLuint whole = program->pipeline ? 0 : program->name;
    fk_state_set(programs->state,
                 &(GlSetting){SET_PROGRAM, GL_CURRENT_PROGRAM, .ints = {(GLint)whole}});
    if (program->pipeline)
        fk_state_set(programs->state,
                     &(GlSetting){SET_PROGRAM_PIPELINE, GL_PROGRAM_PIPELINE_BINDING,
                                  .ints = {(GLint)program->pipeline}});
}

void fk_programs_destroy(Programs *programs)
{
    while (programs->first) {
        GlProgram *program = programs->first;
        programs->first = program->next;
        if (programs->state->is_open)
            delete_objects(programs, program);
        fk_release(programs->allocator, program);
    }
    if (programs->state->is_open)
        fk_vertex_shader_destroy(&programs->vertex, programs->state->driver);
}
