#include "results.h"

#include <stdio.h>
#include <stdlib.h>

/* Pixel shaders count on being clamped, so it is no error. */
static bool report_clamping(const TensorFile *file)
{
    size_t count =
        file_format_for(file->path) == FILE_PNG ? host_tensor_count_clamped(file->tensor) : 0;
    if (count)
        fprintf(stderr,
                "fragkit: warning: %s: %zu of %zu values lie outside 0 to 1, and are saved as "
                "black or white\n",
                file->path, count, file->tensor->count);
    return count > 0;
}

/* Writes the files of the names that are numbered, or else of those that are not. */
static bool add_files(ResultFiles *saved, HostTensor *const *results, bool numbered, int frame,
                      fk_error *error)
{
    const Options *options = saved->options;
    TensorFile *files = allocate(options->outputs.count, sizeof *files);
    FilePath *paths = allocate(options->outputs.count, sizeof *paths);
    size_t count = 0;
    for (size_t i = 0; i < options->outputs.count; i++) {
        if (options->outputs.items[i].file.is_numbered != numbered)
            continue;
        results[i]->depth = deepest_picture(options);
        paths[i] = file_name_path(&options->outputs.items[i].file, frame);
        files[count++] = (TensorFile){
            .tensor = results[i], .path = paths[i].text, .nan_is_black = options->unchecked};
    }
    bool ok = saver_add(&saved->saver, files, count, error);
    bool warns = ok && !options->unchecked && !(numbered && saved->has_warned);
    for (size_t i = 0; warns && i < count; i++)
        saved->has_warned |= report_clamping(&files[i]);
    free(files);
    free(paths);
    return ok;
}

bool save_frame(ResultFiles *files, HostTensor *const *results, int frame, fk_error *error)
{
    return check_files_differ(files->options, frame, error) &&
           add_files(files, results, true, frame, error) &&
           (files->saver.replaces || saver_commit(&files->saver, error));
}

bool save_results(ResultFiles *files, HostTensor *const *results, fk_error *error)
{
    return add_files(files, results, false, 0, error) && saver_commit(&files->saver, error);
}
