/* What follows from the options, once they are parsed. */
#include <string.h>

#include "base/error.h"
#include "options.h"

/* The self-test is of the driver's compiler too, so it has no cache; nor does info need one. */
static fk_cache_desc choose_cache(const Options *options)
{
    bool is_off = options->cache && strcmp(options->cache, "off") == 0;
    if (is_off || options->command & (SELFTEST | INFO))
        return (fk_cache_desc){0};
    return (fk_cache_desc){.folder = options->cache, .in_user_folder = true};
}

fk_device *create_device(const Options *options, fk_error *error)
{
    fk_device_desc desc = {.adapter = options->adapter,
                           .target = options->target,
                           .limits.renderer = options->renderer,
                           .cache = choose_cache(options)};
    return fk_device_create(&desc, error);
}

const Input *find_input(const Options *options, const char *name)
{
    for (size_t i = 0; i < options->inputs.count; i++)
        if (strcmp(options->inputs.items[i].name, name) == 0)
            return &options->inputs.items[i];
    return NULL;
}

int deepest_picture(const Options *options)
{
    int depth = 0;
    for (size_t i = 0; i < options->inputs.count; i++)
        if (options->inputs.items[i].tensor.depth > depth)
            depth = options->inputs.items[i].tensor.depth;
    for (size_t i = 0; i < options->attributes.count; i++)
        if (options->attributes.items[i].tensor.tensor.depth > depth)
            depth = options->attributes.items[i].tensor.tensor.depth;
    return depth;
}

int count_frames(const Options *options)
{
    return options->every ? options->steps / options->every : 0;
}

bool check_files_differ(const Options *options, int frame, fk_error *error)
{
    const Output *outputs = options->outputs.items, *end = outputs + options->outputs.count;
    for (const Output *output = outputs; output < end; output++) {
        FilePath path = file_name_path(&output->file, frame);
        for (const Output *other = outputs; other < end; other++)
            if (other != output && file_name_covers(&other->file, count_frames(options), path.text))
                return WRONG(error, "--out %s and --out %s both write %s", output->path,
                             other->path, path.text);
    }
    return true;
}
