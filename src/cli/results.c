#include "results.h"

#include <stdio.h>
#include <stdlib.h>

static int deepest_picture(const Options *options)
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

/* Pixel shaders count on being clamped, so it is no error. */
static void report_clamping(const TensorFile *file)
{
    size_t count =
        file_format_for(file->path) == FILE_PNG ? host_tensor_count_clamped(file->tensor) : 0;
    if (count)
        fprintf(stderr,
                "fragkit: warning: %s: %zu of %zu values lie outside 0 to 1, and are saved as "
                "black or white\n",
                file->path, count, file->tensor->count);
}

bool save_results(HostTensor *const *results, const Options *options, fk_error *error)
{
    size_t count = options->outputs.count;
    TensorFile *files = allocate(count, sizeof *files);
    for (size_t i = 0; i < count; i++) {
        results[i]->depth = deepest_picture(options);
        files[i] = (TensorFile){.tensor = results[i],
                                .path = options->outputs.items[i].path,
                                .nan_is_black = options->unchecked};
    }
    bool saved = host_tensors_save(files, count, error);
    for (size_t i = 0; saved && !options->unchecked && i < count; i++)
        report_clamping(&files[i]);
    free(files);
    return saved;
}
