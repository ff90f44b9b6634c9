/* Between our UTF-8 and errno, and the UTF-16 and error codes of Windows. Its narrow functions take
 * the user's code page, which cannot spell every name. */
#ifndef FK_PLATFORM_WINDOWS_WIDE_H
#define FK_PLATFORM_WINDOWS_WIDE_H

#include <stdbool.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "platform/output.h"

typedef wchar_t WidePath[MAX_PATH_BYTES];

/* They set errno on failure. */
bool fk_widen_path(const char *path, WidePath wide);
bool fk_narrow_path(const wchar_t *wide, char path[MAX_PATH_BYTES]);

/* Sets errno from GetLastError, and returns false. */
bool fk_fail_with_last_error(void);

/* Only to ask about a file or a folder. INVALID_HANDLE_VALUE on failure. */
HANDLE fk_open_to_ask(const WidePath path);

#endif
