/* Reads a folder of kernels recorded from ONNX Runtime Web, and describes each to the public API.
 * README.md has the format. */
#ifndef FK_TESTS_CAPTURE_H
#define FK_TESTS_CAPTURE_H

#include <fragkit/generate.h>

enum { MAX_CAPTURED_ITEMS = 16, MAX_CAPTURED_VALUES = 64 };

/* Holds pointers into itself, so it stays where it was read. */
typedef struct CapturedCase {
    char *folder;
    const char *id; /* The last part of `folder`. */
    char *source;
    fk_target target; /* The one it was written for. */

    /* The specs have a shape, a layout and a size; every element is a float. */
    fk_binding inputs[MAX_CAPTURED_ITEMS];
    size_t input_count;
    fk_spec output;

    fk_parameter parameters[MAX_CAPTURED_ITEMS];
    size_t parameter_count;

    int dims[MAX_CAPTURED_ITEMS + 1][FK_MAX_RANK];
    struct cJSON *manifest; /* Owns the names and the parameters' values. */
} CapturedCase;

typedef struct Capture {
    CapturedCase *cases;
    size_t count;
} Capture;

/* Reads the verified cases whose id matches `filter`, an extended regular expression or NULL.
 * Finding none is an error. Free the capture whether or not this succeeds. */
bool capture_load(Capture *capture, const char *folder, const char *filter, fk_error *error);
void capture_free(Capture *capture);

fk_generate_desc captured_desc(const CapturedCase *test, fk_target target,
                               const fk_registry *registry);

/* Stores the value of a parameter, and returns how many numbers it has. */
size_t captured_values(const CapturedCase *test, size_t parameter,
                       double values[MAX_CAPTURED_VALUES]);

/* "folder/name", for the caller to free; NULL if there is no memory. */
char *join_path(const char *folder, const char *name, fk_error *error);

#endif
