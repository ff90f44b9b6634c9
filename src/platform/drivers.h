/* Reaching the GPU's drivers: their shared libraries, and the kernel's render nodes. */
#ifndef FK_PLATFORM_DRIVERS_H
#define FK_PLATFORM_DRIVERS_H

#include <stdbool.h>

typedef enum SystemLibrary {
    LIBRARY_EGL,
    LIBRARY_GLES,
    LIBRARY_GLX,
    LIBRARY_GBM,
    LIBRARY_GLFW,
    SYSTEM_LIBRARY_COUNT
} SystemLibrary;

/* The names that it may have here, the likeliest first, up to a NULL. */
const char *const *fk_shared_library_names(SystemLibrary library);

/* NULL on failure. Unless `load` is set, only a library that the process already has will do. It is
 * never unloaded: a driver outlives us. */
void *fk_shared_library_open(const char *name, bool load);

typedef void (*SharedFunction)(void);
SharedFunction fk_shared_library_function(void *library, const char *name);

enum { MAX_RENDER_NODES = 64 };

/* A file descriptor, or -1 and errno, which is ENOENT if there is no such node. */
int fk_render_node_open(int index);
void fk_render_node_close(int node);

#endif
