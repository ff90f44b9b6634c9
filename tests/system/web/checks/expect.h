/* Checks of the C API in a browser. browser.js calls each CHECK on WebGL 2 and on WebGL 1, and
 * fails it if it prints anything. */
#ifndef WEB_EXPECT_H
#define WEB_EXPECT_H

#include <emscripten/emscripten.h>
#include <emscripten/html5_webgl.h>

#include <fragkit/graph.h>

#define CHECK(name) EMSCRIPTEN_KEEPALIVE void check_##name(int webgl)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
/* Clears the error. */
#define EXPECT_STATUS(error, status) expect_status(error, status, __FILE__, __LINE__)
#define EXPECT_NEAR(found, wanted, count, tolerance) \
    expect_near(found, wanted, count, tolerance, __FILE__, __LINE__)

void expect(bool condition, const char *text, const char *file, int line);
void expect_status(fk_error *error, fk_status status, const char *file, int line);
void expect_near(const float *found, const float *wanted, size_t count, double tolerance,
                 const char *file, int line);

fk_target target_of(int webgl);

/* Makes it current, with no extension enabled. */
EMSCRIPTEN_WEBGL_CONTEXT_HANDLE create_hosts_context(int webgl);

/* With a context of its own. */
fk_device *create_device(int webgl, fk_error *error);

/* Runs a kernel that reads `input` as A, and reads the result. */
void apply(fk_device *device, const char *source, fk_tensor *input, fk_spec output, void *result,
           size_t size, fk_error *error);

#endif
