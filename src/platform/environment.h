/* What the process's environment says. */
#ifndef FK_PLATFORM_ENVIRONMENT_H
#define FK_PLATFORM_ENVIRONMENT_H

#include <stdbool.h>

#include "platform/output.h"

/* False if the variable is unset, empty or too long for a path. */
bool fk_read_environment(const char *name, char value[MAX_PATH_BYTES]);

/* The folder in which this user's programs keep their caches. It need not exist yet. */
bool fk_find_user_caches(char path[MAX_PATH_BYTES]);

#endif
