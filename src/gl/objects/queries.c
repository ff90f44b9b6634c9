#include "gl/objects/queries.h"

void fk_draw_queries_create(DrawQueries *queries)
{
    if (fk_driver_has(queries->state->driver, HAS_OCCLUSION_QUERIES))
        queries->state->driver->gl.GenQueries(MAX_DRAW_QUERIES, queries->names);
}

void fk_draw_queries_destroy(DrawQueries *queries)
{
    if (queries->names[0])
        queries->state->driver->gl.DeleteQueries(MAX_DRAW_QUERIES, queries->names);
    *queries = (DrawQueries){.state = queries->state, .clock = queries->clock};
}

/* GL cannot be asked, but refuses to begin it twice. */
bool fk_draws_are_conditional(DrawQueries *queries)
{
    Driver *driver = queries->state->driver;
    GLuint query = queries->names[0];
    if (queries->state->mode == STATE_OWN || !fk_driver_has(driver, HAS_DESKTOP) ||
        !driver->gl.IsQuery(query))
        return false;
    driver->gl.BeginConditionalRender(query, GL_QUERY_NO_WAIT);
    GLenum code = fk_driver_take_error(driver);
    if (code == GL_NO_ERROR)
        driver->gl.EndConditionalRender();
    return code == GL_INVALID_OPERATION;
}

static void collect_oldest(DrawQueries *queries)
{
    GLuint any_written = GL_FALSE;
    fk_state_neutralise(queries->state, FOR_QUERYING);
    queries->state->driver->gl.GetQueryObjectuiv(queries->names[queries->first], GL_QUERY_RESULT,
                                                 &any_written);
    uint64_t *written_at = queries->written_at[queries->first];
    if (!written_at)
        queries->any_dropped |= !any_written;
    else if (any_written && !*written_at)
        *written_at = ++queries->clock;
    queries->first = (queries->first + 1) % MAX_DRAW_QUERIES;
    queries->count--;
    queries->collected++;
}

/* GL refuses our query while the host has an occlusion query of its own active, of any kind. */
static bool is_active(DrawQueries *queries, GLuint query)
{
    GLint active = 0;
    queries->state->driver->gl.GetQueryiv(GL_ANY_SAMPLES_PASSED, GL_CURRENT_QUERY, &active);
    if ((GLuint)active == query)
        return true;
    fk_driver_take_error(queries->state->driver);
    return false;
}

bool fk_draw_query_begin(DrawQueries *queries)
{
    if (!queries->names[0])
        return false;
    if (queries->count == MAX_DRAW_QUERIES)
        collect_oldest(queries);
    GLuint query = queries->names[(queries->first + queries->count) % MAX_DRAW_QUERIES];
    queries->state->driver->gl.BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    return queries->state->mode == STATE_OWN || is_active(queries, query);
}

void fk_draw_query_end(DrawQueries *queries, bool wanted, uint64_t *written_at)
{
    queries->state->driver->gl.EndQuery(GL_ANY_SAMPLES_PASSED);
    queries->written_at[(queries->first + queries->count) % MAX_DRAW_QUERIES] = written_at;
    queries->count += wanted;
}

void fk_draw_queries_collect(DrawQueries *queries)
{
    while (queries->count)
        collect_oldest(queries);
}

DrawMark fk_mark_draws(const DrawQueries *queries)
{
    return (DrawMark){queries->collected + (uint64_t)queries->count, queries->clock};
}

void fk_draw_queries_collect_before(DrawQueries *queries, DrawMark mark)
{
    while (queries->collected < mark.queries)
        collect_oldest(queries);
}
