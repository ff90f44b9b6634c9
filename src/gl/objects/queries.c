#include "gl/objects/queries.h"

#include "base/error.h"
#include "runtime/device.h"

void fk_draw_queries_create(fk_device *device)
{
    if (fk_driver_has(&device->driver, HAS_OCCLUSION_QUERIES))
        device->driver.gl.GenQueries(MAX_DRAW_QUERIES, device->queries.names);
}

void fk_draw_queries_destroy(fk_device *device)
{
    if (device->queries.names[0])
        device->driver.gl.DeleteQueries(MAX_DRAW_QUERIES, device->queries.names);
    device->queries = (DrawQueries){0};
}

/* GL cannot be asked, but refuses to begin it twice. */
bool fk_draws_are_conditional(fk_device *device)
{
    Driver *driver = &device->driver;
    GLuint query = device->queries.names[0];
    if (!fk_context_is_hosts(&device->context) || !fk_driver_has(driver, HAS_DESKTOP) ||
        !driver->gl.IsQuery(query))
        return false;
    driver->gl.BeginConditionalRender(query, GL_QUERY_NO_WAIT);
    GLenum code = fk_driver_take_error(driver);
    if (code == GL_NO_ERROR)
        driver->gl.EndConditionalRender();
    return code == GL_INVALID_OPERATION;
}

static void collect_oldest(fk_device *device)
{
    DrawQueries *queries = &device->queries;
    GLuint any_written = GL_FALSE;
    fk_state_neutralise(&device->state, FOR_QUERYING);
    device->driver.gl.GetQueryObjectuiv(queries->names[queries->first], GL_QUERY_RESULT,
                                        &any_written);
    uint64_t *written_at = queries->written_at[queries->first];
    if (!written_at)
        queries->any_dropped |= !any_written;
    else if (any_written && !*written_at)
        *written_at = ++device->last_stamp;
    queries->first = (queries->first + 1) % MAX_DRAW_QUERIES;
    queries->count--;
}

/* GL refuses our query while the host has an occlusion query of its own active, of any kind. */
static bool is_active(fk_device *device, GLuint query)
{
    GLint active = 0;
    device->driver.gl.GetQueryiv(GL_ANY_SAMPLES_PASSED, GL_CURRENT_QUERY, &active);
    if ((GLuint)active == query)
        return true;
    fk_driver_take_error(&device->driver);
    return false;
}

bool fk_draw_query_begin(fk_device *device)
{
    DrawQueries *queries = &device->queries;
    if (!queries->names[0])
        return false;
    if (queries->count == MAX_DRAW_QUERIES)
        collect_oldest(device);
    GLuint query = queries->names[(queries->first + queries->count) % MAX_DRAW_QUERIES];
    device->driver.gl.BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    return !fk_context_is_hosts(&device->context) || is_active(device, query);
}

void fk_draw_query_end(fk_device *device, bool wanted, uint64_t *written_at)
{
    DrawQueries *queries = &device->queries;
    device->driver.gl.EndQuery(GL_ANY_SAMPLES_PASSED);
    queries->written_at[(queries->first + queries->count) % MAX_DRAW_QUERIES] = written_at;
    queries->count += wanted;
}

void fk_draw_queries_collect(fk_device *device)
{
    while (device->queries.count)
        collect_oldest(device);
}

bool fk_confirm_draws(fk_device *device, fk_error *error)
{
    DrawQueries *queries = &device->queries;
    fk_draw_queries_collect(device);
    device->driver.lost |= fk_vertex_shader_is_gone(&device->vertex_shader, &device->driver);
    if (!fk_driver_check_fully(&device->driver, "waiting for results", error))
        return false;
    if (!queries->any_dropped)
        return true;
    queries->any_dropped = false;
    return fk_error_set(error, FK_ERROR_DEVICE,
                        "the driver dropped a draw, as a watchdog may, so the results of recent "
                        "runs are wrong; run them again, with a lower `draw_budget` if it recurs");
}
