/* Stands in for the GL context that an application already has. */
#ifndef SAMPLES_HOST_CONTEXT_H
#define SAMPLES_HOST_CONTEXT_H

#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <stdbool.h>

/* Makes a context of OpenGL ES 2.0 or later current, without a window. Says why if it cannot. */
bool host_context_open(void);
void host_context_close(void);

#endif
