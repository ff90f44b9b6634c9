/* What compilers spell differently. */
#ifndef FK_PLATFORM_COMPILER_H
#define FK_PLATFORM_COMPILER_H

#if defined(__MINGW32__) && !defined(__clang__)
/* There `printf` stands for msvcrt's, which has no %zu. The build selects MinGW's own. */
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

/* For a function whose constant arguments must fold, even in a build for size. */
#ifdef __GNUC__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE inline
#endif

#endif
