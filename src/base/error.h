/* Filling in an fk_error. Each function accepts NULL. */
#ifndef FK_BASE_ERROR_H
#define FK_BASE_ERROR_H

#include <stdarg.h>

#include <fragkit/base.h>

#include "platform/compiler.h"

static inline bool fk_has_failed(const fk_error *error)
{
    return error && error->status != FK_OK;
}

/* Keeps an earlier failure. Returns false, for the caller to pass on. */
bool fk_error_set(fk_error *error, fk_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Opens a public call: false if the error is already set, or if the handle is NULL. */
bool fk_check_handle(const void *handle, const char *what, fk_error *error);

/* For a list of the caller's, which has a pointer and a count or neither. `what` names it, as in
 * "`inputs`". */
bool fk_check_list(const void *items, size_t count, const char *what, fk_error *error);

/* Likewise, and no item may be NULL. */
bool fk_check_names(fk_names names, const char *what, fk_error *error);

/* Puts "label: " in front of the message. */
void fk_error_label(fk_error *error, const char *label);

/* Add to the message, as far as there is room. */
void fk_error_append(fk_error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void fk_error_vappend(fk_error *error, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
