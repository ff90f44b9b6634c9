/* Drives the fragkit command as a user does: from a shell, with files in a scratch folder. */
#ifndef FK_TESTS_SUPPORT_SHELL_H
#define FK_TESTS_SUPPORT_SHELL_H

#include "files.h"
#include "support/support.h"

/* A test that runs in a folder of its own, which holds only a link to `samples`. */
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* If this is set, the tests run the fragkit of that folder, which may be another system's. */
#define COMMAND_FOLDER_VARIABLE "FRAGKIT_TEST_COMMAND_FOLDER"

/* Ends a test that needs names or links which Windows lacks, if the command is for Windows. */
void skip_on_windows(const char *need);

typedef struct Outcome {
    int status;
    const char *out, *err; /* in test_memory */
} Outcome;

/* Runs a formatted command line, with fragkit on PATH, no program cache and nothing on standard
 * input, and fails the test unless it ends with `status`. */
#define SHELL(status, ...) shell(HERE, status, __VA_ARGS__)
Outcome shell(Caller caller, int status, const char *format, ...) PRINTF_LIKE(3, 4);

#define ASSERT_PRINTS(expected, ...) assert_string_equal(SHELL(0, __VA_ARGS__).out, expected)

/* The command fails with status 1, prints nothing, and says `piece` on standard error. */
#define ASSERT_FAILS(piece, ...) assert_complaint(SHELL(1, __VA_ARGS__), piece, HERE)
void assert_complaint(Outcome outcome, const char *piece, Caller caller);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* Their tensors are in test_memory. */
HostTensor load(const char *path);
HostTensor save_floats(const char *path, fk_shape shape, const float *values);

#endif
