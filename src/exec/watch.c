#include "exec/watch.h"

#include "base/error.h"
#include "exec/bounds.h"
#include "exec/trial.h"
#include "gl/texels.h"

enum {
    MAX_WORDS = FK_MAX_RANK + 2,
    MAX_ORPHANS = 32 /* With more, their reports are waited for, so that their textures can go. */
};

struct Watch {
    Watches *watches;
    Gpu *gpu;
    Watch *next; /* in the device's list */
    Watched watched;
    Doubts doubts;
    fk_shader *checker; /* once it has been needed */
    CompiledShader compiled;
    Bounds bounds;

    /* The last run's parameters: whether they rule all faults out, or have been looked at. */
    uint64_t version;
    bool is_ruled_out, is_looked_at;

    Texture words[MAX_WORDS];
    int word_count;      /* of those that exist; the watch is listed if there are any */
    uint64_t written_at; /* when a report may first have been written; 0 if surely none has */
    bool is_pending;     /* It has drawn since the reports were last looked at. */
    bool is_orphan;
};

/* Reports ------------------------------------------------------------------------------------ */

static fk_spec word_spec(const Watch *watch)
{
    const fk_spec *output = &watch->checker->outputs[0].spec;
    return (fk_spec){.format = FK_FORMAT_RGBA8, .width = output->width, .height = output->height};
}

static void drop_words(Watch *watch)
{
    while (watch->word_count)
        fk_texture_destroy(&watch->gpu->pool, &watch->words[--watch->word_count]);
}

static bool provide_words(Watch *watch, int count, fk_error *error)
{
    fk_spec spec = word_spec(watch);
    while (watch->word_count < count) {
        Texture *word = &watch->words[watch->word_count++];
        if (!fk_texture_create(&watch->gpu->pool, word, &spec, error) ||
            !fk_texture_clear(watch->gpu, word, error)) {
            drop_words(watch);
            return false;
        }
    }
    return true;
}

/* A kernel that may reach `max_operations` is not worth running if it does: that takes longest. */
static bool looks_before_run(const Watch *watch)
{
    return watch->watched.desc.check || (watch->doubts.kinds & FAULT_BIT(FAULT_WORK));
}

static bool draw_words(Watch *watch, int number, Texture *words, int count, Draw draw,
                       fk_error *error)
{
    Texture *targets[MAX_ATTACHMENTS];
    for (int i = 0; i < count; i++)
        targets[i] = &words[i];
    draw.targets = targets;
    draw.target_count = count;
    draw.written_at = number == 0 && !looks_before_run(watch) ? &watch->written_at : NULL;
    return fk_compiled_draw(watch->gpu, &watch->compiled, watch->watched.dispatch, number, draw,
                            error);
}

typedef struct Reading {
    Watch *watch;
    bool draws; /* each word as it is asked for, from `inputs` */
    Texture *const *inputs;
    uint8_t *pixels;
} Reading;

static const uint8_t *read_word(int number, void *user, fk_error *error)
{
    Reading *reading = user;
    Watch *watch = reading->watch;
    Texture *word = &watch->words[reading->draws ? 0 : number];
    bool ends_early = number == 0 && watch->watched.desc.max_operations;
    Draw draw = {.inputs = reading->inputs, .search_room = ends_early ? reading->pixels : NULL};
    if (reading->draws && !(fk_texture_clear(watch->gpu, word, error) &&
                            draw_words(watch, number, word, 1, draw, error)))
        return NULL;
    bool is_read = fk_texture_read(watch->gpu, word, (Rows){0, word->height}, FK_FORMAT_RGBA8,
                                   reading->pixels, error) &&
                   fk_confirm_draws(watch->gpu, error);
    return is_read ? reading->pixels : NULL;
}

static bool read_report(Reading reading, fk_error *error)
{
    reading.pixels = fk_allocate_zeroed(&reading.watch->gpu->allocator, 1,
                                        fk_texture_size(reading.watch->words), error);
    bool is_clean =
        reading.pixels && fk_read_report(reading.watch->checker, read_word, &reading, error);
    fk_release(&reading.watch->gpu->allocator, reading.pixels);
    return is_clean;
}

/* Settling ----------------------------------------------------------------------------------- */

static void drop_checker(Watch *watch)
{
    fk_compiled_free(watch->gpu, &watch->compiled);
    fk_shader_destroy(watch->checker);
    watch->checker = NULL;
}

static void free_watch(Watch *watch)
{
    drop_checker(watch);
    fk_bounds_free(&watch->gpu->allocator, &watch->bounds);
    fk_release(&watch->gpu->allocator, watch);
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
static void sweep(Watches *watches)
{
    for (Watch **link = &watches->first, *watch; (watch = *link);) {
        bool is_done = watch->is_orphan || (watch->is_looked_at && !watch->doubts.causes);
        if (is_done && !watch->is_pending)
            drop_words(watch);
        if (watch->word_count) {
            link = &watch->next;
            continue;
        }
        *link = watch->next;
        watches->orphans -= watch->is_orphan;
        if (watch->is_orphan)
            free_watch(watch);
    }
}

static bool hand_over(fk_error *fault, fk_error *error)
{
    if (error)
        *error = *fault;
    *fault = (fk_error){0};
    return false;
}

/* Fails only for want of memory. The reports then stay, to be read the next time. */
static bool settle(Watches *watches, fk_error *error)
{
    fk_error *fault = &watches->fault;
    fk_draw_queries_collect(&watches->gpu->queries);
    for (Watch *watch; (watch = earliest_written(watches)); watch->written_at = 0) {
        if (!fk_has_failed(fault) && read_report((Reading){.watch = watch}, fault))
            continue;
        if (fault->status == FK_ERROR_MEMORY)
            return hand_over(fault, error);
        watch->is_looked_at = false;
        drop_words(watch);
    }
    for (Watch *watch = watches->first; watch; watch = watch->next)
        watch->is_pending = false;
    sweep(watches);
    return true;
}

void fk_watches_sweep(Watches *watches)
{
    if (watches->orphans && watches->gpu->state.is_open)
        sweep(watches);
}

bool fk_confirm_runs(Watches *watches, fk_error *error)
{
    return fk_confirm_draws(watches->gpu, error) && settle(watches, error) &&
           fk_driver_check_deferred(&watches->gpu->driver, error) &&
           (!fk_has_failed(&watches->fault) || hand_over(&watches->fault, error));
}

bool fk_confirm_runs_before(Watches *watches, DrawMark mark, fk_error *error)
{
    if (!fk_confirm_draws_before(watches->gpu, mark, error))
        return false;
    /* A query's answer is timed when it is collected, so then the clock rules nothing out. */
    const Watch *written = earliest_written(watches);
    bool is_due = written && (watches->gpu->queries.names[0] || written->written_at <= mark.clock);
    return is_due || fk_has_failed(&watches->fault)
               ? fk_confirm_runs(watches, error)
               : fk_driver_check_deferred(&watches->gpu->driver, error);
}

void fk_watches_destroy(Watches *watches)
{
    for (Watch *watch; (watch = watches->first);) {
        watches->first = watch->next;
        drop_words(watch);
        free_watch(watch);
    }
}

/* Running ------------------------------------------------------------------------------------ */

static fk_shader *generate_checker(const Watched *watched, fk_error *error)
{
    Generator *generator = watched->generator;
    const Dispatch *dispatch = watched->dispatch;
    const char **labels =
        fk_allocate_zeroed(&generator->allocator, dispatch->members.count, sizeof *labels, error);
    if (!labels)
        return NULL;
    for (size_t i = 0; i < dispatch->members.count; i++)
        labels[i] = dispatch->members.items[i].is_users ? NULL : dispatch->members.items[i].label;
    generator->generations++;
    fk_shader *checker = fk_generate_checker(&watched->desc, watched->shader, labels, error);
    fk_release(&generator->allocator, labels);
    return checker;
}

static bool provide_checker(Watch *watch, fk_error *error)
{
    if (watch->checker)
        return true;
    watch->checker = generate_checker(&watch->watched, error);
    if (watch->checker && fk_compile_start(watch->gpu, &watch->compiled, watch->checker, error) &&
        fk_compile_finish(watch->gpu, &watch->compiled, NULL, error) &&
        fk_try_shader(watch->gpu, &watch->compiled, error))
        return true;
    if (watch->compiled.refusal)
        fk_error_append(error,
                        " (it is the shader that looks for faults, which `unchecked` omits)");
    drop_checker(watch);
    return false;
}

/* Where it looks before a run, one texture serves for each word in turn, and only during a run. */
static bool get_ready(Watch *watch, fk_error *error)
{
    if (!provide_checker(watch, error))
        return false;
    if (watch->word_count || looks_before_run(watch))
        return true;
    if (!provide_words(watch, fk_shader_traits(watch->checker)->report_words, error))
        return false;
    watch->next = watch->watches->first;
    watch->watches->first = watch;
    return true;
}

static bool note_parameters(Watch *watch, fk_error *error)
{
    const Watched *watched = &watch->watched;
    uint64_t version = fk_dispatch_version(watched->dispatch);
    if (version == watch->version)
        return true;
    if (watch->doubts.causes & FROM_PARAMETERS) {
        watch->is_looked_at = false;
        watch->is_ruled_out =
            fk_bounds_hold(&watch->bounds, &watched->desc, watched->dispatch, error);
    }
    watch->version = fk_has_failed(error) ? 0 : version;
    return !fk_has_failed(error);
}

bool fk_watch_create(Watches *watches, const Watched *watched, Watch **created, fk_error *error)
{
    Gpu *gpu = watches->gpu;
    Doubts doubts = watched->desc.check ? (Doubts){ALL_FAULTS, FROM_DATA, FK_MAX_RANK}
                                        : fk_shader_traits(watched->shader)->doubts;
    if (!doubts.kinds)
        return true;
    Watch *watch = *created = fk_allocate_zeroed(&gpu->allocator, 1, sizeof *watch, error);
    if (!watch)
        return false;
    *watch = (Watch){.watches = watches, .gpu = gpu, .watched = *watched, .doubts = doubts};
    if ((doubts.causes & FROM_PARAMETERS) &&
        !fk_bounds_create(&gpu->allocator, &watch->bounds, watched->shader, error))
        return false;
    return note_parameters(watch, error) && (watch->is_ruled_out || get_ready(watch, error));
}

void fk_watch_release(Watch *watch)
{
    if (watch && watch->word_count) {
        watch->is_orphan = true;
        watch->watches->orphans++;
    } else if (watch) {
        free_watch(watch);
    }
}

static bool look_now(Watch *watch, Texture *const *inputs, fk_error *error)
{
    bool is_clean =
        provide_words(watch, 1, error) && read_report((Reading){watch, true, inputs, NULL}, error);
    drop_words(watch);
    return is_clean;
}

static bool look_later(Watch *watch, Texture *const *inputs, fk_error *error)
{
    int words = watch->word_count, room = fk_shader_traits(watch->checker)->words_per_draw;
    watch->is_pending = true;
    for (int first = 0; first < words; first += room)
        if (!draw_words(watch, first / room, &watch->words[first],
                        words - first < room ? words - first : room, (Draw){.inputs = inputs},
                        error))
            return false;
    watch->is_looked_at = !(watch->doubts.causes & FROM_DATA);
    return true;
}

bool fk_watch_run(Watch *watch, Texture *const *inputs, fk_error *error)
{
    if (!watch)
        return true;
    if (!note_parameters(watch, error))
        return false;
    if (watch->is_ruled_out || watch->is_looked_at)
        return true;
    if (watch->watches->orphans > MAX_ORPHANS && !settle(watch->watches, error))
        return false;
    return get_ready(watch, error) &&
           (looks_before_run(watch) ? look_now : look_later)(watch, inputs, error);
}
