/* What the suites on lowering share. */
#ifndef FK_TESTS_PASSES_LOWER_LOWERED_H
#define FK_TESTS_PASSES_LOWER_LOWERED_H

#include "support/support.h"

/* The case gives its outputs on every target, and its ES 1.00 shader keeps to Appendix A, which
 * Mesa does not enforce. */
#define EXPECT_LOWERED(...) expect_lowered((Case){__VA_ARGS__}, HERE)

static inline void expect_lowered(Case test, Caller caller)
{
    expect_run(&test, caller);
    test.targets = ON_ES100;
    expect_valid(&test, caller);
}

/* `source` defines `int f(int n)`, which must agree with `on_cpu` for each n in a range. The n come
 * from a tensor, so that no compiler can fold them. */
#define EXPECT_FUNCTION(source, on_cpu, first, last) \
    expect_function(source, on_cpu, first, last, HERE)

static inline void expect_function(const char *source, int (*on_cpu)(int n), int first, int last,
                                   Caller caller)
{
    size_t count = (size_t)(last - first) + 1;
    int32_t *arguments = test_memory(count * sizeof *arguments);
    int32_t *results = test_memory(count * sizeof *results);
    for (int n = first; n <= last; n++) {
        arguments[n - first] = n;
        results[n - first] = on_cpu(n);
    }
    expect_lowered((Case){.source = test_format("%s\nint process() { return f(A()); }", source),
                          .layout = FK_LAYOUT_UNPACKED,
                          .inputs = {{.ints = arguments, .count = count}},
                          .outputs = {{.ints = results, .count = count}}},
                   caller);
}

/* A test of a function body that is both C and GLSL, so that the C compiler says what is right. */
#define TEST_AGAINST_C(name, first, last, ...)                                        \
    static int name##_in_c(int n){__VA_ARGS__} TEST(name)                             \
    {                                                                                 \
        EXPECT_FUNCTION("int f(int n) {" #__VA_ARGS__ "}", name##_in_c, first, last); \
    }

#endif
