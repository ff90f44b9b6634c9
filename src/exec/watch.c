#include "exec/watch.h"

#include "base/error.h"
#include "exec/bounds.h"
#include "runtime/device.h"

enum {
    MAX_WORDS = FK_MAX_RANK + 2,
    MAX_ORPHANS = 32 /* With more, their reports are waited for, so that their textures can go. */
};

struct Watch {
    Watch *next; /* in the device's list */
    Watched watched;
    Doubts doubts;
    Pass checker; /* once it has been needed */
    Bounds bounds;

    /* The last run's parameters: whether they rule all faults out, or have been looked at. */
    uint64_t version;
    bool has_version, is_ruled_out, is_looked_at;

    Texture words[MAX_WORDS];
    int word_count;      /* of those that exist; the watch is listed if there are any */
    uint64_t written_at; /* when a report may first have been written; 0 if surely none has */
    bool is_pending;     /* It has drawn since the reports were last looked at. */
    bool is_orphan;
};

/* Reports ------------------------------------------------------------------------------------ */

static fk_spec word_spec(const Watch *watch)
{
    const fk_spec *output = &watch->checker.shader->outputs[0].spec;
    return (fk_spec){.format = FK_FORMAT_RGBA8, .width = output->width, .height = output->height};
}

static void drop_words(fk_device *device, Watch *watch)
{
    while (watch->word_count)
        fk_texture_destroy(&device->gpu.pool, &watch->words[--watch->word_count]);
}

static bool provide_words(fk_device *device, Watch *watch, int count, fk_error *error)
{
    fk_spec spec = word_spec(watch);
    while (watch->word_count < count) {
        Texture *word = &watch->words[watch->word_count++];
        if (!fk_texture_create(&device->gpu.pool, word, &spec, error) ||
            !fk_texture_clear(&device->gpu, word, error)) {
            drop_words(device, watch);
            return false;
        }
    }
    return true;
}

static bool draw_words(fk_device *device, Watch *watch, int number, Texture *words, int count,
                       Texture *const *inputs, fk_error *error)
{
    const Watched *watched = &watch->watched;
    Texture *targets[MAX_ATTACHMENTS];
    for (int i = 0; i < count; i++)
        targets[i] = &words[i];
    Draw draw = {.inputs = inputs,
                 .targets = targets,
                 .target_count = count,
                 .written_at = number == 0 && !watched->desc->check ? &watch->written_at : NULL};
    fk_pass_load_shares(device, &watch->checker, watched->shares, watched->share_count);
    return fk_pass_draw(device, &watch->checker, number, draw, error);
}

typedef struct Reading {
    fk_device *device;
    Watch *watch;
    bool draws; /* each word as it is asked for, from `inputs` */
    Texture *const *inputs;
    uint8_t *pixels;
} Reading;

static const uint8_t *read_word(int number, void *user, fk_error *error)
{
    Reading *reading = user;
    fk_device *device = reading->device;
    Texture *word = &reading->watch->words[reading->draws ? 0 : number];
    if (reading->draws &&
        !(fk_texture_clear(&device->gpu, word, error) &&
          draw_words(device, reading->watch, number, word, 1, reading->inputs, error)))
        return NULL;
    bool is_read = fk_texture_read(&device->gpu, word, (Rows){0, word->height}, FK_FORMAT_RGBA8,
                                   reading->pixels, error) &&
                   fk_confirm_draws(&device->gpu, error);
    return is_read ? reading->pixels : NULL;
}

static bool read_report(Reading reading, fk_error *error)
{
    reading.pixels =
        fk_device_allocate(reading.device, 1, fk_texture_size(reading.watch->words), error);
    bool is_clean =
        reading.pixels && fk_read_report(reading.watch->checker.shader, read_word, &reading, error);
    fk_device_release(reading.device, reading.pixels);
    return is_clean;
}

/* Settling ----------------------------------------------------------------------------------- */

static void free_watch(fk_device *device, Watch *watch)
{
    fk_pass_free(device, &watch->checker);
    fk_bounds_free(device, &watch->bounds);
    fk_device_release(device, watch);
}

/* A later fault may only be the consequence of an earlier one. */
static Watch *earliest_written(const Watches *watches)
{
    Watch *earliest = NULL;
    for (Watch *watch = watches->first; watch; watch = watch->next)
        if (watch->written_at && (!earliest || watch->written_at < earliest->written_at))
            earliest = watch;
    return earliest;
}

/* Textures stay only where the next run is likely to need them. */
static void sweep(fk_device *device)
{
    Watches *watches = &device->watches;
    for (Watch **link = &watches->first, *watch; (watch = *link);) {
        bool is_done = watch->is_orphan || (watch->is_looked_at && !watch->doubts.causes);
        if (is_done && !watch->is_pending)
            drop_words(device, watch);
        if (watch->word_count) {
            link = &watch->next;
            continue;
        }
        *link = watch->next;
        watches->orphans -= watch->is_orphan;
        if (watch->is_orphan)
            free_watch(device, watch);
    }
}

static void settle(fk_device *device)
{
    Watches *watches = &device->watches;
    fk_draw_queries_collect(&device->gpu.queries);
    for (Watch *watch; (watch = earliest_written(watches)); watch->written_at = 0) {
        if (fk_has_failed(&watches->fault) ||
            !read_report((Reading){.device = device, .watch = watch}, &watches->fault)) {
            watch->is_looked_at = false;
            drop_words(device, watch);
        }
    }
    for (Watch *watch = watches->first; watch; watch = watch->next)
        watch->is_pending = false;
    sweep(device);
}

void fk_watches_sweep(fk_device *device)
{
    if (device->watches.orphans && fk_gpu_enter(&device->gpu, NULL)) {
        sweep(device);
        fk_gpu_leave(&device->gpu);
    }
}

bool fk_confirm_runs(fk_device *device, fk_error *error)
{
    fk_error *fault = &device->watches.fault;
    if (!fk_confirm_draws(&device->gpu, error))
        return false;
    settle(device);
    if (!fk_has_failed(fault))
        return true;
    if (error)
        *error = *fault;
    *fault = (fk_error){0};
    return false;
}

void fk_watches_destroy(fk_device *device)
{
    for (Watch *watch; (watch = device->watches.first);) {
        device->watches.first = watch->next;
        drop_words(device, watch);
        free_watch(device, watch);
    }
}

/* Running ------------------------------------------------------------------------------------ */

static bool provide_checker(fk_device *device, Watch *watch, fk_error *error)
{
    const Watched *watched = &watch->watched;
    Pass *checker = &watch->checker;
    if (checker->shader)
        return true;
    device->gpu.stats.generations++;
    checker->shader = fk_generate_checker(watched->desc, watched->shader, watched->labels, error);
    if (checker->shader && fk_pass_compile(device, checker, NULL, error))
        return true;
    fk_pass_free(device, checker);
    *checker = (Pass){.stamp = checker->stamp};
    return false;
}

/* With `check`, one texture serves for each word in turn, and only during a run. */
static bool get_ready(fk_device *device, Watch *watch, fk_error *error)
{
    if (!provide_checker(device, watch, error))
        return false;
    if (watch->word_count || watch->watched.desc->check)
        return true;
    if (!provide_words(device, watch, fk_shader_traits(watch->checker.shader)->report_words, error))
        return false;
    watch->next = device->watches.first;
    device->watches.first = watch;
    return true;
}

static bool note_parameters(fk_device *device, Watch *watch, fk_error *error)
{
    const Watched *watched = &watch->watched;
    uint64_t version = 0;
    for (size_t i = 0; i < watched->share_count; i++)
        version += watched->shares[i].values->version;
    if (watch->has_version && version == watch->version)
        return true;
    watch->checker.stamp = ++device->last_stamp;
    if (watch->doubts.causes & FROM_PARAMETERS) {
        watch->is_looked_at = false;
        watch->is_ruled_out = fk_bounds_hold(&watch->bounds, watched->desc, watched->shares,
                                             watched->share_count, error);
    }
    watch->version = version;
    return watch->has_version = !fk_has_failed(error);
}

bool fk_watch_create(fk_device *device, const Watched *watched, Watch **created, fk_error *error)
{
    Doubts doubts = watched->desc->check ? (Doubts){ALL_FAULTS, FROM_DATA, FK_MAX_RANK}
                                         : fk_shader_traits(watched->shader)->doubts;
    if (!doubts.kinds)
        return true;
    Watch *watch = *created = fk_device_allocate(device, 1, sizeof *watch, error);
    if (!watch)
        return false;
    *watch = (Watch){.watched = *watched, .doubts = doubts};
    if ((doubts.causes & FROM_PARAMETERS) &&
        !fk_bounds_create(device, &watch->bounds, watched->shader, error))
        return false;
    return note_parameters(device, watch, error) &&
           (watch->is_ruled_out || get_ready(device, watch, error));
}

void fk_watch_release(fk_device *device, Watch *watch)
{
    if (watch && watch->word_count) {
        watch->is_orphan = true;
        device->watches.orphans++;
    } else if (watch) {
        free_watch(device, watch);
    }
}

bool fk_watch_warm_up(fk_device *device, Watch *watch, Texture *const *inputs, fk_error *error)
{
    if (!watch || !watch->word_count)
        return true;
    Texture *targets[MAX_ATTACHMENTS];
    int count = fk_shader_traits(watch->checker.shader)->words_per_draw;
    for (int i = 0; i < count; i++)
        targets[i] = &watch->words[i];
    return fk_pass_warm_up(device, &watch->checker, inputs, targets, count, error);
}

static bool look_now(fk_device *device, Watch *watch, Texture *const *inputs, fk_error *error)
{
    bool is_clean = provide_words(device, watch, 1, error) &&
                    read_report((Reading){device, watch, true, inputs, NULL}, error);
    drop_words(device, watch);
    return is_clean;
}

static bool look_later(fk_device *device, Watch *watch, Texture *const *inputs, fk_error *error)
{
    int words = watch->word_count, room = fk_shader_traits(watch->checker.shader)->words_per_draw;
    watch->is_pending = true;
    for (int first = 0; first < words; first += room)
        if (!draw_words(device, watch, first / room, &watch->words[first],
                        words - first < room ? words - first : room, inputs, error))
            return false;
    watch->is_looked_at = !(watch->doubts.causes & FROM_DATA);
    return true;
}

bool fk_watch_run(fk_device *device, Watch *watch, Texture *const *inputs, fk_error *error)
{
    if (!watch)
        return true;
    if (!note_parameters(device, watch, error))
        return false;
    if (watch->is_ruled_out || watch->is_looked_at)
        return true;
    if (device->watches.orphans > MAX_ORPHANS)
        settle(device);
    return get_ready(device, watch, error) &&
           (watch->watched.desc->check ? look_now : look_later)(device, watch, inputs, error);
}
