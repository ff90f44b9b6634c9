/* ONNX's backend tests: finding them, running them, and judging the answers as ONNX does. */
#include "conformance.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

typedef struct Test {
    const Suite *suite;
    Model model;
    double relative, absolute;
    fk_error refusal, mistake;
} Test;

/* Files --------------------------------------------------------------------------------------- */

typedef struct Path {
    char text[PATH_MAX];
} Path;

/* One that would be too long is empty, and so names no file. */
static Path join(const char *folder, const char *name)
{
    Path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        path.text[0] = '\0';
    return path;
}

static Path tensor_path(const char *folder, const char *role, size_t index)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%zu.pb", role, index);
    return join(folder, name);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

typedef struct Listing {
    struct dirent **entries;
    int count;
} Listing;

static Listing list_folder(const char *folder, int (*wanted)(const struct dirent *),
                           fk_error *error)
{
    Listing listing = {0};
    listing.count = scandir(folder, &listing.entries, wanted, alphasort);
    if (listing.count >= 0)
        return listing;
    set_error(error, "cannot read %s: %s", folder, strerror(errno));
    return (Listing){0};
}

static void listing_free(Listing listing)
{
    for (int i = 0; i < listing.count; i++)
        free(listing.entries[i]);
    free(listing.entries);
}

/* The number after a quoted key, in the flat object that data.json is. */
static void read_number(const char *json, const char *key, double *number)
{
    const char *at = strstr(json, key), *colon = at ? strchr(at, ':') : NULL;
    if (colon)
        *number = strtod(colon + 1, NULL);
}

static void read_tolerances(Test *test, const char *folder)
{
    Path path = join(folder, "data.json");
    Bytes json;
    if (exists(path.text) && read_file(&json, path.text, SIZE_MAX, &test->refusal)) {
        read_number(json.data, "\"rtol\"", &test->relative);
        read_number(json.data, "\"atol\"", &test->absolute);
        free(json.data);
    }
}

/* Judging ------------------------------------------------------------------------------------- */

typedef struct Description {
    char text[16 + FK_MAX_RANK * sizeof "2147483647,"];
} Description;

static Description describe(const Tensor *tensor)
{
    Description result;
    char *at = result.text + sprintf(result.text, "%s [", fk_type_name(tensor->type));
    for (int axis = 0; axis < tensor->host.rank; axis++)
        at += sprintf(at, axis ? ",%d" : "%d", tensor->host.dims[axis]);
    sprintf(at, "]");
    return result;
}

static double element(const HostTensor *tensor, size_t offset)
{
    return tensor->dtype == FK_FLOAT32 ? tensor->floats[offset]
                                       : (double)host_tensor_integer(tensor, offset);
}

static bool agrees(const Test *test, fk_type type, double got, double wanted)
{
    if (isnan(wanted))
        return isnan(got);
    if (isinf(wanted) || type != FK_TYPE_FLOAT32)
        return got == wanted;
    return fabs(got - wanted) <= test->absolute + test->relative * fabs(wanted);
}

static void judge(Test *test, const char *name, const Tensor *got, const Tensor *wanted)
{
    if (strcmp(describe(got).text, describe(wanted).text) != 0) {
        set_error(&test->mistake, "'%s' is %s, not %s", name, describe(got).text,
                  describe(wanted).text);
        return;
    }
    size_t wrong = 0, first = 0;
    for (size_t i = 0; i < got->host.count; i++)
        if (!agrees(test, got->type, element(&got->host, i), element(&wanted->host, i)) && !wrong++)
            first = i;
    if (wrong)
        set_error(&test->mistake, "element %zu of '%s' is %.10g, not %.10g; %zu of %zu differ",
                  first, name, element(&got->host, first), element(&wanted->host, first), wrong,
                  got->host.count);
}

static void judge_outputs(Test *test, const Session *session, const char *folder)
{
    const Onnx__GraphProto *graph = test->model.graph;
    for (size_t i = 0; i < graph->n_output; i++) {
        Tensor wanted;
        if (tensor_load_proto(&wanted, tensor_path(folder, "output", i).text, &test->refusal))
            judge(test, graph->output[i]->name, &session->outputs[i], &wanted);
        host_tensor_free(&wanted.host);
    }
    if (exists(tensor_path(folder, "output", graph->n_output).text))
        set_error(&test->refusal, "%s has more outputs than the model", folder);
}

/* Running ------------------------------------------------------------------------------------- */

/* Each gets a graph of its own, since its shapes and constants may differ. */
static void run_data_set(Test *test, const char *folder)
{
    const Suite *suite = test->suite;
    fk_error *error = &test->refusal;
    Session session = session_create(&test->model);
    for (size_t i = 0; exists(tensor_path(folder, "input", i).text); i++)
        session_load_input(&session, NULL, i, tensor_path(folder, "input", i).text, error);
    if (session_prepare(&session, suite->device, &suite->graph, error) &&
        session_run(&session, error))
        judge_outputs(test, &session, folder);
    const char *plan = suite->plan ? fk_graph_plan(session.graph, suite->plan, error) : NULL;
    fputs(or_empty(plan), stdout);
    session_destroy(&session);
}

static int is_data_set(const struct dirent *entry)
{
    static const char start[] = "test_data_set_";
    return strncmp(entry->d_name, start, sizeof start - 1) == 0;
}

static void run_data_sets(Test *test, const char *folder)
{
    Listing sets = list_folder(folder, is_data_set, &test->refusal);
    if (!sets.count)
        set_error(&test->refusal, "there is no test_data_set folder");
    for (int i = 0; i < sets.count && test->refusal.status == FK_OK; i++)
        run_data_set(test, join(folder, sets.entries[i]->d_name).text);
    listing_free(sets);
}

static void report(Suite *suite, const char *name, const Test *test)
{
    const char *reason = test->refusal.message;
    if (test->mistake.status != FK_OK) {
        suite->wrong++;
        printf("%s: WRONG: %s\n", name, test->mistake.message);
    } else if (test->refusal.status != FK_OK) {
        suite->refused++;
        printf("%s: refused: %.*s\n", name, (int)strcspn(reason, "\n"), reason);
    } else {
        suite->passed++;
        printf("%s: pass\n", name);
    }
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
static bool run_test(Suite *suite, const char *folder)
{
    Path model = join(folder, "model.onnx"), absolute;
    if (!exists(model.text) || !realpath(folder, absolute.text))
        return false;
    const char *name = test_name(absolute.text);
    if (!strstr(name, or_empty(suite->filter)))
        return true;

    Test test = {.suite = suite, .relative = 1e-3, .absolute = 1e-7};
    read_tolerances(&test, folder);
    if (model_load(&test.model, model.text, &test.refusal))
        run_data_sets(&test, folder);
    model_free(&test.model);
    report(suite, name, &test);
    return true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool suite_run(Suite *suite, const char *folder, fk_error *error)
{
    if (run_test(suite, folder))
        return true;
    Listing tests = list_folder(folder, is_visible, error);
    bool found = false;
    for (int i = 0; i < tests.count; i++)
        found |= run_test(suite, join(folder, tests.entries[i]->d_name).text);
    listing_free(tests);
    return found || FAIL(error, "there is no model.onnx in %s, or in the folders in it", folder);
}
