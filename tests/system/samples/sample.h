/* Running a sample, and looking at the picture that it leaves. */
#ifndef FK_TESTS_SAMPLES_SAMPLE_H
#define FK_TESTS_SAMPLES_SAMPLE_H

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"
#include "support/handles.h"

extern char **environ;

/* The test may run several times at once. */
static inline char *picture_path(const char *name)
{
    return test_format(PICTURE_FOLDER "/%s-%ld.png", name, (long)getpid());
}

/* `second` may be NULL. */
static inline void run_sample(const char *name, char *first, char *second)
{
    char *arguments[] = {test_format(SAMPLE_FOLDER "/sample-%s", name), first, second, NULL};
    if (access(arguments[0], X_OK) != 0)
        skip_test("%s is not built; it needs libegl-dev and libgles-dev", arguments[0]);
    pid_t child;
    int status;
    assert_int_equal(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* Also removes the file. */
static inline HostTensor take_picture(const char *path, int height, int width, int channels)
{
    fk_error error = {0};
    HostTensor picture = {0};
    host_tensor_load(&picture, path, &error);
    ASSERT_OK(&error);
    unlink(path);
    assert_int_equal(picture.dims[0], height);
    assert_int_equal(picture.dims[1], width);
    assert_int_equal(picture.dims[2], channels);
    return picture;
}

static inline float pixel(const HostTensor *picture, int y, int x, int channel)
{
    return picture->floats[(y * picture->dims[1] + x) * picture->dims[2] + channel];
}

#endif
