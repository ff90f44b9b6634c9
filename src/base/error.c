#include "base/error.h"

#include <stdio.h>
#include <string.h>

void fk_error_vappend(fk_error *error, const char *format, va_list arguments)
{
    if (!error)
        return;
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

void fk_error_append(fk_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(error, format, arguments);
    va_end(arguments);
}

bool fk_error_set(fk_error *error, fk_status status, const char *format, ...)
{
    if (!error || fk_has_failed(error))
        return false;
    *error = (fk_error){.status = status};
    va_list arguments;
    va_start(arguments, format);
    fk_error_vappend(error, format, arguments);
    va_end(arguments);
    return false;
}

void fk_error_label(fk_error *error, const char *label)
{
    if (!error)
        return;
    char message[sizeof error->message];
    memcpy(message, error->message, sizeof message);
    error->message[0] = '\0';
    fk_error_append(error, "%.200s: %s", label, message);
}

bool fk_check_handle(const void *handle, const char *what, fk_error *error)
{
    if (!handle)
        fk_error_set(error, FK_ERROR_ARGUMENT, "the %s is NULL", what);
    return handle && !fk_has_failed(error);
}

bool fk_check_list(const void *items, size_t count, const char *what, fk_error *error)
{
    if (!items == !count)
        return true;
    if (count)
        return fk_error_set(error, FK_ERROR_ARGUMENT, "%s has a count, but is NULL", what);
    return fk_error_set(error, FK_ERROR_ARGUMENT,
                        "%s is set, but its count is 0; give the count, or NULL for none", what);
}

bool fk_check_names(fk_names names, const char *what, fk_error *error)
{
    for (size_t i = 0; names.items && i < names.count; i++)
        if (!names.items[i])
            return fk_error_set(error, FK_ERROR_ARGUMENT, "item %zu of %s is NULL", i, what);
    return fk_check_list(names.items, names.count, what, error);
}
