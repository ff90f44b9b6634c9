#include "gl/objects/binary.h"

#include "gl/objects/vertex.h"

enum { KEY_TEXTS = 7 };

/* What a CacheKey points to. */
typedef struct KeyTexts {
    const char *items[KEY_TEXTS];
    char vertex[MAX_VERTEX_TEXT_BYTES];
} KeyTexts;

static const char *driver_string(const Driver *driver, GLenum name)
{
    const char *text = (const char *)driver->gl.GetString(name);
    return text ? text : "";
}

/* A driver should refuse the binaries of another, but the key does not count on that. */
static CacheKey make_key(KeyTexts *texts, const Driver *driver, const char *fragment)
{
    *texts =
        (KeyTexts){.items = {FK_VERSION, driver_string(driver, GL_VENDOR),
                             driver_string(driver, GL_RENDERER), driver_string(driver, GL_VERSION),
                             fk_driver_has(driver, HAS_SEPARATE_PROGRAMS) ? "separable" : "whole",
                             texts->vertex, fragment}};
    fk_write_vertex_shader(driver, true, texts->vertex);
    return (CacheKey){texts->items, KEY_TEXTS};
}

/* A driver refuses a binary by failing the link, or by an error if it lacks the format. */
static GLuint load_into_program(Driver *driver, const CacheEntry *entry)
{
    const GladGLContext *gl = &driver->gl;
    GLuint program = gl->CreateProgram();
    if (fk_driver_has(driver, HAS_SEPARATE_PROGRAMS))
        gl->ProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    gl->ProgramBinary(program, entry->binary_format, entry->binary, (GLsizei)entry->binary_size);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (fk_driver_take_error(driver) == GL_NO_ERROR && linked)
        return program;
    gl->DeleteProgram(program);
    return 0;
}

GLuint fk_binary_restore(const Binaries *binaries, Driver *driver, const char *fragment)
{
    KeyTexts texts;
    CacheEntry entry;
    Lookup lookup = fk_cache_load(binaries->cache, make_key(&texts, driver, fragment), &entry);
    GLuint program = 0;
    if (lookup == LOOKUP_FOUND) {
        program = load_into_program(driver, &entry);
        fk_cache_release(binaries->cache, &entry);
    }
    binaries->stats->cache_hits += program != 0;
    binaries->stats->cache_rejections += !program && lookup != LOOKUP_MISSING;
    return program;
}

/* OES_get_program_binary has no such hint. */
void fk_binary_request(const Driver *driver, GLuint program)
{
    if (fk_driver_has(driver, HAS_VERSION_3))
        driver->gl.ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
}

static bool retrieve(Driver *driver, GLuint program, CacheEntry *entry)
{
    GLsizei capacity = (GLsizei)entry->binary_size, size = 0;
    GLenum format = 0;
    driver->gl.GetProgramBinary(program, capacity, &size, &format, entry->binary);
    entry->binary_size = (size_t)size;
    entry->binary_format = format;
    return fk_driver_take_error(driver) == GL_NO_ERROR && size > 0 && size <= capacity;
}

void fk_binary_keep(const Binaries *binaries, Driver *driver, const char *fragment, GLuint program)
{
    GLint size = 0;
    driver->gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    KeyTexts texts;
    CacheKey key = make_key(&texts, driver, fragment);
    CacheEntry entry;
    if (fk_driver_take_error(driver) != GL_NO_ERROR || size <= 0 ||
        !fk_cache_begin(binaries->cache, key, (size_t)size, &entry))
        return;
    if (retrieve(driver, program, &entry)) {
        fk_cache_store(binaries->cache, key, &entry);
        binaries->stats->cache_stores++;
    }
    fk_cache_release(binaries->cache, &entry);
}
