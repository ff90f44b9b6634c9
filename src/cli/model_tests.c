/* fragkit model --test: finding ONNX's backend tests, running them, and judging the answers. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "model_files.h"
#include "platform/file.h"
#include "platform/folder.h"

typedef struct TestRun {
    fk_device *device;
    const Options *options;
    size_t passed, refused, wrong;
    double largest_error; /* of those that pass */
} TestRun;

typedef struct ModelTest {
    const Options *options;
    fk_model *model;
    double relative, absolute;
    double largest_error; /* as a part of its output's largest magnitude */
    fk_error refusal, mistake;
} ModelTest;

/* Files -------------------------------------------------------------------------------------- */

/* One that would be too long is empty, and so names no file. */
static FilePath join(const char *folder, const char *name)
{
    FilePath path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

static FilePath tensor_path(const char *folder, const char *role, size_t index)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%zu.pb", role, index);
    return join(folder, name);
}

static bool exists(const char *path)
{
    return fk_file_status(path, &(FileStatus){0});
}

typedef struct FolderListing {
    const char *folder, *prefix;
    char **paths;
    size_t count;
} FolderListing;

static void add_entry(const char *name, void *user)
{
    FolderListing *listing = user;
    if (*name == '.' || strncmp(name, listing->prefix, strlen(listing->prefix)) != 0)
        return;
    /* The room doubles whenever the count reaches a power of two. */
    if (!(listing->count & (listing->count - 1))) {
        char **paths = allocate(2 * listing->count + 1, sizeof *paths);
        for (size_t i = 0; i < listing->count; i++)
            paths[i] = listing->paths[i];
        free(listing->paths);
        listing->paths = paths;
    }
    FilePath path = join(listing->folder, name);
    size_t size = strlen(path.text) + 1;
    listing->paths[listing->count++] = memcpy(allocate(size, 1), path.text, size);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Of paths that differ only in a final number. */
static int compare_numbered_paths(const void *a, const void *b)
{
    size_t x = strlen(*(char *const *)a), y = strlen(*(char *const *)b);
    return x == y ? compare_paths(a, b) : (x > y) - (x < y);
}

static FolderListing list_folder(const char *folder, const char *prefix,
                                 int (*compare)(const void *, const void *), fk_error *error)
{
    FolderListing listing = {folder, .prefix = prefix};
    if (!fk_list_folder(folder, add_entry, &listing))
        fk_error_set(error, FK_ERROR_FILE, "cannot read %s: %s", folder, strerror(errno));
    if (listing.count)
        qsort(listing.paths, listing.count, sizeof *listing.paths, compare);
    return listing;
}

static void listing_free(FolderListing listing)
{
    for (size_t i = 0; i < listing.count; i++)
        free(listing.paths[i]);
    free(listing.paths);
}

/* The number after a quoted key, in the flat object that data.json is. */
static void read_number(const char *json, const char *key, double *number)
{
    const char *at = strstr(json, key), *colon = at ? strchr(at, ':') : NULL;
    if (colon)
        *number = strtod(colon + 1, NULL);
}

static void read_tolerances(ModelTest *test, const char *folder)
{
    FilePath path = join(folder, "data.json");
    Bytes json;
    if (exists(path.text) && read_file(&json, path.text, SIZE_MAX, &test->refusal)) {
        read_number(json.data, "\"rtol\"", &test->relative);
        read_number(json.data, "\"atol\"", &test->absolute);
        free(json.data);
    }
}

/* Judging ------------------------------------------------------------------------------------ */

typedef struct TestElement {
    double real;
    int64_t integer; /* which a double would round */
} TestElement;

static TestElement element_at(const fk_array *array, size_t index)
{
    const char *at = (const char *)array->data + index * fk_type_size(array->type);
    TestElement element = {0};
    if (fk_type_dtype(array->type) == FK_FLOAT32) {
        fk_convert_elements(array->type, at, FK_TYPE_FLOAT64, &element.real, 1, NULL);
    } else {
        fk_convert_elements(array->type, at, FK_TYPE_INT64, &element.integer, 1, NULL);
        element.real = (double)element.integer;
    }
    return element;
}

static double largest_magnitude(const fk_array *array)
{
    double largest = 0;
    for (size_t i = 0; i < fk_shape_count(array->shape); i++) {
        double magnitude = fabs(element_at(array, i).real);
        largest = isfinite(magnitude) && magnitude > largest ? magnitude : largest;
    }
    return largest;
}

static bool agrees(ModelTest *test, TestElement got, TestElement wanted, double largest)
{
    if (got.integer != wanted.integer || !isfinite(wanted.real))
        return got.integer == wanted.integer &&
               (isnan(wanted.real) ? isnan(got.real) : got.real == wanted.real);
    double error = fabs(got.real - wanted.real), tolerance = test->options->model.tolerance;
    if (error > test->largest_error * largest && largest > 0)
        test->largest_error = error / largest;
    return error <= (tolerance >= 0 ? tolerance * largest
                                    : test->absolute + test->relative * fabs(wanted.real));
}

static void judge(ModelTest *test, const char *name, const fk_array *got, const fk_array *wanted)
{
    if (got->type != wanted->type || !fk_shape_equal(got->shape, wanted->shape)) {
        fk_error_set(&test->mistake, FK_ERROR_CHECK, "'%s' is %s %s, not %s %s", name,
                     fk_type_name(got->type), fk_shape_text(got->shape).text,
                     fk_type_name(wanted->type), fk_shape_text(wanted->shape).text);
        return;
    }
    size_t count = fk_shape_count(got->shape), wrong = 0, first = 0;
    double largest = largest_magnitude(wanted);
    for (size_t i = 0; i < count; i++)
        if (!agrees(test, element_at(got, i), element_at(wanted, i), largest) && !wrong++)
            first = i;
    if (wrong)
        fk_error_set(&test->mistake, FK_ERROR_CHECK,
                     "element %zu of '%s' is %.10g, not %.10g; %zu of %zu differ", first, name,
                     element_at(got, first).real, element_at(wanted, first).real, wrong, count);
}

static void judge_outputs(ModelTest *test, const char *folder)
{
    const fk_model_port *port;
    size_t count = 0;
    for (; (port = fk_model_output(test->model, count)); count++) {
        ProtoFile wanted;
        fk_array got;
        if (proto_file_load(&wanted, tensor_path(folder, "output", count).text, &test->refusal) &&
            fk_model_get(test->model, port->name, &got, &test->refusal))
            judge(test, port->name, &got, &wanted.array);
        proto_file_free(&wanted);
    }
    if (exists(tensor_path(folder, "output", count).text))
        fk_error_set(&test->refusal, FK_ERROR_FILE, "%s has more outputs than the model", folder);
}

/* Running ------------------------------------------------------------------------------------ */

static void run_data_set(ModelTest *test, const char *folder, bool is_first)
{
    fk_error *error = &test->refusal;
    for (size_t i = 0;; i++) {
        FilePath path = tensor_path(folder, "input", i);
        if (!exists(path.text) ||
            !set_model_input(test->model, &(Input){.path = path.text}, i, error))
            break;
    }
    for (size_t i = 0; !is_first && i < test->options->feeds.count; i++) {
        const Feed *feed = &test->options->feeds.items[i];
        fk_model_set_tensor(test->model, feed->input,
                            fk_model_get_tensor(test->model, feed->output, error), error);
    }
    if (print_model_plan(test->model, test->options, error) && fk_model_run(test->model, error))
        judge_outputs(test, folder);
}

/* One model meets them all, whatever their shapes. */
static void run_data_sets(ModelTest *test, const char *folder)
{
    FolderListing sets =
        list_folder(folder, "test_data_set_", compare_numbered_paths, &test->refusal);
    if (!sets.count)
        fk_error_set(&test->refusal, FK_ERROR_FILE, "there is no test_data_set folder");
    for (size_t i = 0; i < sets.count && !fk_has_failed(&test->refusal); i++)
        run_data_set(test, sets.paths[i], i == 0);
    listing_free(sets);
}

static void report(TestRun *run, const char *name, const ModelTest *test)
{
    const char *reason = test->refusal.message;
    if (fk_has_failed(&test->mistake)) {
        run->wrong++;
        printf("%s: WRONG: %s; the largest error is %.2g", name, test->mistake.message,
               test->largest_error);
    } else if (fk_has_failed(&test->refusal)) {
        run->refused++;
        printf("%s: refused: %.*s", name, (int)strcspn(reason, "\n"), reason);
    } else {
        run->passed++;
        run->largest_error = fmax(run->largest_error, test->largest_error);
        printf("%s: pass", name);
        if (run->options->model.tolerance >= 0)
            printf("; the largest error is %.2g", test->largest_error);
    }
    putchar('\n');
    fflush(stdout);
}

/* A test's name is that of its folder, after that of the folder above: "node/test_abs". */
static const char *test_name(const char *absolute_path)
{
    const char *name = absolute_path + strlen(absolute_path);
    for (int slashes = 0; name > absolute_path && slashes < 2;)
        slashes += *--name == '/';
    return name + 1;
}

/* False if the folder holds no model. */
static bool run_test(TestRun *run, const char *folder)
{
    FilePath model = join(folder, "model.onnx"), absolute;
    if (!exists(model.text) || !fk_real_path(folder, absolute.text))
        return false;
    const char *name = test_name(absolute.text), *filter = run->options->model.filter;
    if (filter && !strstr(name, filter))
        return true;

    ModelTest test = {.options = run->options, .relative = 1e-3, .absolute = 1e-7};
    read_tolerances(&test, folder);
    test.model = load_model(run->device, model.text, run->options, &test.refusal);
    if (test.model)
        run_data_sets(&test, folder);
    fk_model_destroy(test.model);
    /* A fault that the test has not read is not the next one's. */
    fk_device_finish(run->device, &test.refusal);
    report(run, name, &test);
    return true;
}

static bool run_folder(TestRun *run, const char *folder, fk_error *error)
{
    if (run_test(run, folder))
        return true;
    FolderListing tests = list_folder(folder, "", compare_paths, error);
    bool found = false;
    for (size_t i = 0; i < tests.count; i++)
        found |= run_test(run, tests.paths[i]);
    listing_free(tests);
    return found || fk_error_set(error, FK_ERROR_FILE,
                                 "there is no model.onnx in %s, or in the folders in it", folder);
}

bool run_model_tests(fk_device *device, const Options *options, fk_error *error)
{
    TestRun run = {device, .options = options};
    if (!run_folder(&run, options->operand, error))
        return false;
    for (size_t i = 0; i < options->model.operands.count; i++)
        if (!run_folder(&run, options->model.operands.items[i], error))
            return false;
    size_t count = run.passed + run.refused + run.wrong;
    if (!count)
        return WRONG(error, "no test has '%s' in its name", options->model.filter);
    printf("\nThe largest error of those that pass is %.2g of its output's largest magnitude\n",
           run.largest_error);
    printf("Of %zu: %zu pass, %zu refused, %zu wrong\n", count, run.passed, run.refused, run.wrong);
    printf("%zu passed, %zu failed, %zu skipped\n", run.passed, run.wrong, run.refused);
    return !run.wrong || fk_error_set(error, FK_ERROR_CHECK, "%zu of %zu tests give a wrong answer",
                                      run.wrong, count);
}
