/* A loader may give an address for any name, so only the context's version and extensions tell
 * which functions it has. Here Khronos's headers say which those are, and every other is a trap. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl/context/driver.h"
#include "support/host.h"

static const char *offered; /* the functions that the context has, separated by spaces */
static const char *trapped; /* the others that were asked for */

/* A section of a header is named as GL_ES_VERSION_3_1, or as its extension. */
static bool context_has(const char *section)
{
    /* The header declares the functions that these two share only once. */
    if (strcmp(section, "GL_EXT_draw_instanced") == 0 && gl.EXT_instanced_arrays)
        return true;
    const char *version = (const char *)gl.GetString(GL_VERSION) + strlen("OpenGL ES ");
    return strstr(section, "GL_ES_VERSION_")
               ? strcmp(section, test_format("GL_ES_VERSION_%c_%c", version[0], version[2])) <= 0
               : fk_lists_extension((const char *)gl.GetString(GL_EXTENSIONS), section);
}

static void offer_functions_of(const char *header)
{
    FILE *file = fopen(header, "r");
    assert_non_null(file);
    bool is_offered = false;
    for (char line[1024], name[128]; fgets(line, sizeof line, file);) {
        const char *function = strstr(line, "GL_APIENTRY gl");
        if (sscanf(line, "#ifndef %127s", name) == 1)
            is_offered = context_has(name);
        else if (is_offered && function && sscanf(function, "GL_APIENTRY %127s", name) == 1)
            offered = test_format("%s %s", offered, name);
    }
    fclose(file);
}

static void trap(void)
{
    fail_msg("one of these was called, which the context does not have:%s", trapped);
}

static fk_gl_function load_with_traps(const char *name)
{
    if (fk_lists_extension(offered, name))
        return eglGetProcAddress(name);
    trapped = test_format("%s %s", trapped, name);
    return trap;
}

static Host open_host_with_traps(void)
{
    Host host = open_host(HOST_ES);
    const char *version = getenv("MESA_GLES_VERSION_OVERRIDE");
    if (version)
        ASSERT_CONTAINS((const char *)gl.GetString(GL_VERSION), test_format("ES %s", version));
    offered = trapped = "";
    offer_functions_of(GLES_HEADERS "/GLES3/gl32.h");
    offer_functions_of(GLES_HEADERS "/GLES2/gl2ext.h");
    return host;
}

TEST(the_table_holds_only_what_the_context_has)
{
    Host host = open_host_with_traps();
    Driver driver = {0};
    fk_error error = {0};
    fk_driver_load(&driver, load_with_traps, FK_TARGET_AUTO, &error);
    ASSERT_OK(&error);
    fk_gl_function table[sizeof driver.gl / sizeof(fk_gl_function)];
    memcpy(table, &driver.gl, sizeof table);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i] == trap)
            fail_msg("the table holds one of these, which the context does not have:%s", trapped);
    close_host(&host);
}

TEST(a_device_calls_nothing_else)
{
    Host host = open_host_with_traps();
    fk_error error = {0};
    host.device = fk_device_create(
        &(fk_device_desc){.context = FK_CONTEXT_HOST, .load = load_with_traps}, &error);
    ASSERT_OK(&error);
    Case checked = {.source = "int process() { return 12 / A(); }", .inputs = {{INTS(3, 0)}}};
    run_case(&checked, host.device, checked.outputs, &error);
    ASSERT_ERROR(&error, FK_ERROR_CHECK, 1, "division by zero");
    close_host(&host);
}

SUITE(cmocka_unit_test(the_table_holds_only_what_the_context_has),
      cmocka_unit_test(a_device_calls_nothing_else))
