/* What every layer of fragkit shares: errors, memory and lists.
 *
 * Errors. A call that can fail takes an fk_error last and returns NULL or false on failure. The
 * first failure is kept: a call that is handed an error which is already set does nothing and
 * fails, so a caller may make several calls and check once. The error may be NULL.
 *
 * Descs. A call with options takes one struct in which zero means the default. Initialise descs
 * by field name, since later releases add fields. Nothing that a desc points to is needed after
 * the call returns, unless the field says so. A list has both a pointer and a count, or neither:
 * one without the other is an error, so an empty list is NULL.
 *
 * Releases. A program that builds with one builds with the later ones, but must be compiled again
 * for a minor release: any struct may gain fields at its end, and any enum values. Names that start
 * with fk_ or FK_ are fragkit's own if no header declares them, or if they end in an underscore. */
#ifndef FRAGKIT_BASE_H
#define FRAGKIT_BASE_H

#include <stdbool.h>
#include <stddef.h>

#if defined(_WIN32) && defined(FK_EXPORTING_)
#define FK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define FK_API __attribute__((visibility("default")))
#else
#define FK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FK_VERSION "0.2.0"

typedef enum fk_status {
    FK_OK,
    FK_ERROR_ARGUMENT,      /* A call's own arguments are wrong. */
    FK_ERROR_MEMORY,        /* An allocation failed. */
    FK_ERROR_FILE,          /* A file cannot be found, read or understood. */
    FK_ERROR_SYNTAX,        /* The text is not GLSL, or a directive is wrong. */
    FK_ERROR_TYPE,          /* The text breaks a rule on types, names or qualifiers. */
    FK_ERROR_LINK,          /* An unknown routine, a missing body or a cycle. */
    FK_ERROR_SHAPE,         /* A rank or a size does not fit. */
    FK_ERROR_PARAMETER,     /* A parameter is unset, unknown or of another type. */
    FK_ERROR_UNSUPPORTED,   /* The target, layout, storage or device lacks something. */
    FK_ERROR_LIMIT,         /* A limit of fragkit or of the device is exceeded. */
    FK_ERROR_CHECK,         /* A run has a fault, such as a read out of range. */
    FK_ERROR_COMPILE,       /* The driver rejected the shader. */
    FK_ERROR_DEVICE,        /* There is no driver or no context, or GL failed. */
    FK_ERROR_DEVICE_MEMORY, /* GL ran out of memory. */
    FK_ERROR_CONTEXT_LOST   /* For good: destroy all that is on the device, and create another. */
} fk_status;

/* Start with `fk_error error = {0};`, or `{}` in C++, and zero it again to go on after a failure.
 */
typedef struct fk_error {
    fk_status status;
    int line, column; /* From 1; 0 if the fault has no place in a source. */
    char file[256];
    /* Ready to print, with no final newline. With a place it reads
     * "file:line:column: error: text", then the line and a caret; without, just the text. */
    char message[2048];
} fk_error;

/* Both functions or neither. Memory must be aligned as malloc's is. */
typedef struct fk_allocator {
    void *(*allocate)(size_t size, void *user);
    void (*release)(void *memory, void *user);
    void *user;
} fk_allocator;

/* FK_NAMES, FK_SHAPE and their kin make a list in place. In C it lasts to the end of the block. In
 * C++ it would not outlast the statement, so there it is static, and compiles only if its items
 * are constants; for others, give an array of your own and its length.
 *
 * FK_COUNT is the number of its arguments, as items of an array of `type`. */
#ifdef __cplusplus
extern "C++" template <typename Item, size_t count>
char (&fk_counted_(const Item (&)[count]))[count];
#define FK_COUNT(type, ...) sizeof(fk_counted_<type>({__VA_ARGS__}))
#define FK_STRUCT_(type) type
#define FK_ARRAY_(type, ...)                                           \
    ([] {                                                              \
        static constexpr type in_cpp_only_constants[] = {__VA_ARGS__}; \
        return &in_cpp_only_constants[0];                              \
    }())
#else
#define FK_COUNT(type, ...) (sizeof((type[]){__VA_ARGS__}) / sizeof(type))
#define FK_STRUCT_(type) (type)
#define FK_ARRAY_(type, ...) ((type const[]){__VA_ARGS__})
#endif

typedef struct fk_names {
    const char *const *items;
    size_t count;
} fk_names;

#define FK_NAMES(...)                                           \
    (FK_STRUCT_(fk_names){FK_ARRAY_(const char *, __VA_ARGS__), \
                          FK_COUNT(const char *, __VA_ARGS__)})

#ifdef __cplusplus
}
#endif

#endif
