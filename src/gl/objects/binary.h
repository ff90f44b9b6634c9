/* Programs of the shared vertex shader as the driver's binaries, to and from the program cache.
 * Whatever goes wrong here is only a miss, and leaves no GL error. */
#ifndef FK_GL_OBJECTS_BINARY_H
#define FK_GL_OBJECTS_BINARY_H

#include "cache/cache.h"
#include "gl/context/driver.h"

typedef struct Binaries {
    ProgramCache *cache; /* NULL if the device has none */
    fk_device_stats *stats;
} Binaries;

/* A new program that is linked; or 0. */
GLuint fk_binary_restore(const Binaries *binaries, Driver *driver, const char *fragment);

/* Before a program is linked: some drivers keep no binary unless they are told. */
void fk_binary_request(const Driver *driver, GLuint program);

void fk_binary_keep(const Binaries *binaries, Driver *driver, const char *fragment, GLuint program);

#endif
