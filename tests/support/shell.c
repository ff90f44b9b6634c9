/* Scratch folders, and shell commands whose output is captured. */
#include "support/shell.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT_BYTES = 1 << 24, MOST_OPEN_FOLDERS = 8 };

/* Holds the captured streams, and the folder in which the test runs. */
static char scratch[4096];

int enter_scratch(void **state)
{
    (void)state;
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/fragkit-test-XXXXXX", temporary ? temporary : "/tmp");
    bool ok = mkdtemp(scratch) && chdir(scratch) == 0 && mkdir("work", 0700) == 0 &&
              chdir("work") == 0 && symlink(SOURCE_DIR "/samples", "samples") == 0;
    return ok ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    return chdir("/") || nftw(scratch, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static const char *read_text(const char *path)
{
    fk_error error = {0};
    Bytes bytes;
    read_file(&bytes, path, MOST_OUTPUT_BYTES, &error);
    ASSERT_OK(&error);
    const char *text = test_format("%s", bytes.data);
    free(bytes.data);
    return text;
}

static const char *command_folder(void)
{
    const char *folder = getenv(COMMAND_FOLDER_VARIABLE);
    return folder ? folder : COMMAND_DIR;
}

void skip_on_windows(const char *need)
{
    const char *host = getenv("FRAGKIT_TEST_COMMAND_HOST");
    if (host && strcmp(host, "windows") == 0)
        skip_test("on Windows there is no %s", need);
}

Outcome shell(Caller caller, int status, const char *format, ...)
{
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    assert_in_range(size, 0, sizeof command - 1);

    int result = system(test_format(
        "PATH=\"%s:$PATH\"; export FRAGKIT_CACHE=off; (%s\n) </dev/null >../out 2>../err",
        command_folder(), command));
    Outcome outcome = {WIFEXITED(result) ? WEXITSTATUS(result) : -1, read_text("../out"),
                       read_text("../err")};
    /* A sanitizer ends the command with status 1, as a failure of its own does. */
    bool sanitized = strstr(outcome.err, "Sanitizer") || strstr(outcome.err, "runtime error:");
    if (outcome.status != status || sanitized) {
        fprintf(stderr, "$ %s\n%s%sexit status %d, expected %d\n", command, outcome.out,
                outcome.err, outcome.status, status);
        _fail(caller.file, caller.line);
    }
    return outcome;
}

void assert_complaint(Outcome outcome, const char *piece, Caller caller)
{
    assert_piece(outcome.err, piece, true, caller);
    _assert_string_equal(outcome.out, "", caller.file, caller.line);
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

static HostTensor move_to_test_memory(HostTensor *tensor)
{
    HostTensor moved = *tensor;
    size_t size = host_tensor_bytes(tensor);
    moved.data = memcpy(test_memory(size), tensor->data, size);
    host_tensor_free(tensor);
    return moved;
}

HostTensor load(const char *path)
{
    fk_error error = {0};
    HostTensor tensor;
    host_tensor_load(&tensor, path, &error);
    ASSERT_OK(&error);
    return move_to_test_memory(&tensor);
}

HostTensor save_floats(const char *path, fk_shape shape, const float *values)
{
    fk_error error = {0};
    HostTensor tensor;
    assert_true(host_tensor_create(&tensor, shape, FK_FLOAT32, &error));
    memcpy(tensor.floats, values, host_tensor_bytes(&tensor));
    host_tensor_save(&tensor, path, &error);
    ASSERT_OK(&error);
    return move_to_test_memory(&tensor);
}
