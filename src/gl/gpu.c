#include "gl/gpu.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* Entering ----------------------------------------------------------------------------------- */

/* Where the window system cannot be asked, GL's silence is the only sign. */
static bool check_current(Gpu *gpu, fk_error *error)
{
    if (gpu->context.own.system != SYSTEM_NONE || gpu->driver.gl.GetString(GL_VERSION))
        return true;
    fk_driver_check_fully(&gpu->driver, "starting", NULL);
    return fk_driver_check_alive(&gpu->driver, error) &&
           fk_error_set(error, FK_ERROR_DEVICE, "no GL context is current on this thread");
}

bool fk_gpu_enter(Gpu *gpu, fk_error *error)
{
    if (!fk_driver_check_alive(&gpu->driver, error) || !fk_context_enter(&gpu->context, error) ||
        !check_current(gpu, error))
        return false;
    fk_state_begin(&gpu->state);
    gpu->framebuffers.are_conditional = fk_draws_are_conditional(&gpu->queries);
    gpu->error = fk_has_failed(error) ? NULL : error;
    return true;
}

bool fk_gpu_check(Gpu *gpu, const char *doing, fk_error *error)
{
    if (!gpu->driver.remote)
        gpu->driver.lost |= fk_vertex_shader_is_gone(&gpu->programs.vertex, &gpu->driver);
    return fk_driver_check_fully(&gpu->driver, doing, error);
}

void fk_gpu_leave(Gpu *gpu)
{
    if (!gpu->state.is_open)
        return;
    if (fk_has_failed(gpu->error) && !fk_gpu_check(gpu, "failing", NULL) && gpu->driver.lost) {
        gpu->error->status = FK_OK;
        fk_driver_check_alive(&gpu->driver, gpu->error);
    }
    gpu->error = NULL;
    fk_state_end(&gpu->state);
    fk_context_leave(&gpu->context);
}

bool fk_postpone(Gpu *gpu, Wait wait, fk_error *error)
{
    gpu->postponed = wait;
    return fk_error_set(error, FK_ERROR_DEVICE, "the call is postponed");
}

bool fk_confirm_draws(Gpu *gpu, fk_error *error)
{
    return fk_confirm_draws_before(gpu, fk_mark_draws(&gpu->queries), error);
}

bool fk_confirm_draws_before(Gpu *gpu, DrawMark mark, fk_error *error)
{
    fk_draw_queries_collect_before(&gpu->queries, mark);
    if (!fk_gpu_check(gpu, "waiting for results", error))
        return false;
    if (!gpu->queries.any_dropped)
        return true;
    gpu->queries.any_dropped = false;
    return fk_error_set(error, FK_ERROR_DEVICE,
                        "the driver dropped a draw, as a watchdog may, so the results of recent "
                        "runs are wrong; run them again, with a lower `draw_budget` if it recurs");
}

void fk_gpu_restore_stats(Gpu *gpu, fk_device_stats before)
{
    before.pooled_bytes = gpu->stats.pooled_bytes;
    gpu->stats = before;
}

/* Opening ------------------------------------------------------------------------------------ */

void fk_gpu_lower_limits(Gpu *gpu, fk_limits limits)
{
    gpu->profile.limits = fk_limits_of_row(fk_lower_limits(gpu->profile.limits, limits));
    gpu->profile.traits = fk_device_traits(gpu->profile.limits.renderer);
}

static void copy_string(const Driver *driver, GLenum name, char *buffer, size_t size)
{
    const char *text = (const char *)driver->gl.GetString(name);
    snprintf(buffer, size, "%s", text ? text : "");
}

static void start_profile(Gpu *gpu, fk_limits asked)
{
    const Driver *driver = &gpu->driver;
    copy_string(driver, GL_VENDOR, gpu->vendor, sizeof gpu->vendor);
    copy_string(driver, GL_RENDERER, gpu->renderer, sizeof gpu->renderer);
    copy_string(driver, GL_VERSION, gpu->version, sizeof gpu->version);
    gpu->profile = (DeviceProfile){.target = driver->target, .has_format[FK_FORMAT_RGBA8] = true};
    /* The real device's row still bounds one that is only planned for. */
    gpu->profile.limits = fk_limits_of_row(driver->limits);
    fk_gpu_lower_limits(gpu, asked);
}

static bool load_driver(Gpu *gpu, const fk_device_desc *desc, fk_error *error)
{
    if (!fk_context_enter(&gpu->context, error))
        return false;
    bool loaded = fk_driver_load(&gpu->driver, gpu->context.load, desc->target, error);
    if (loaded) {
        start_profile(gpu, desc->limits);
        StateMode hosts = desc->host_manages_state ? STATE_OVERWRITE : STATE_PRESERVE;
        fk_state_init(&gpu->state, &gpu->driver,
                      fk_context_is_hosts(&gpu->context) ? hosts : STATE_OWN);
    }
    fk_context_leave(&gpu->context);
    return loaded;
}

static bool open_cache(Gpu *gpu, const fk_cache_desc *desc, fk_error *error)
{
    if (!fk_driver_has(&gpu->driver, HAS_PROGRAM_BINARIES))
        return true;
    gpu->programs.binaries.stats = &gpu->stats;
    return fk_cache_open(&gpu->programs.binaries.cache, desc, &gpu->allocator, error);
}

bool fk_gpu_open(Gpu *gpu, const fk_device_desc *desc, fk_error *error)
{
    if (desc->allocator)
        gpu->allocator = *desc->allocator;
    gpu->draw_budget = desc->draw_budget;
    gpu->framebuffers.state = gpu->queries.state = &gpu->state;
    gpu->pool = (TexturePool){&gpu->framebuffers, &gpu->stats,
                              .cap = desc->pool_bytes ? desc->pool_bytes : DEFAULT_POOL_BYTES};
    gpu->programs = (Programs){&gpu->state, &gpu->allocator, .stats = &gpu->stats};
    if (!fk_context_open(&gpu->context, desc, error) || !load_driver(gpu, desc, error) ||
        !open_cache(gpu, &desc->cache, error) || !fk_gpu_enter(gpu, error))
        return false;
    fk_draw_queries_create(&gpu->queries);
    bool created = fk_vertex_shader_create(&gpu->programs.vertex, &gpu->driver, error);
    fk_gpu_leave(gpu);
    return created;
}

void fk_gpu_close(Gpu *gpu)
{
    if (gpu->state.driver && fk_gpu_enter(gpu, NULL)) {
        fk_pool_empty(&gpu->pool);
        fk_framebuffers_destroy(&gpu->framebuffers);
        fk_draw_queries_destroy(&gpu->queries);
        gpu->driver.gl.DeleteBuffers(1, &gpu->points.numbers);
        fk_state_release(&gpu->state);
    }
    fk_programs_destroy(&gpu->programs);
    if (fk_driver_has(&gpu->driver, HAS_PROGRAM_BINARIES))
        fk_cache_close(gpu->programs.binaries.cache);
    fk_gpu_leave(gpu);
    fk_context_close(&gpu->context);
}
