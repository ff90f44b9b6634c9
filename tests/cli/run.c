/* The options of fragkit run and fragkit info, what they print, and their failures. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/shell.h"

#define RUN "fragkit run k.glsl "

static void use_kernel(const char *source)
{
    test_device(FK_TARGET_ES300);
    write_text("k.glsl", source);
}

static const char COPY[] = "float process() { return A(); }";
static const char HALVE_AND_COUNT[] =
    "void process(out float H, out int N) { H = A() / 2.0; N = B() + 1; }";

TEST(layout_image_passes_over_a_reductions_result)
{
    use_kernel("@reduce(add, 0, 1) vec3 process(int idx[2]) { return A(); }");
    ASSERT_PRINTS("out: float32 [3]\n[5, 7, 9]\n",
                  RUN "--in 'A=[[[1,2,3],[4,5,6]]]' --layout image");
}

TEST(a_scatter_into_many_cells_keeps_small_terms_or_is_refused)
{
    /* One sum would stop at 2^24. The chunks after the first have sums of their own. */
    use_kernel("@scatter(add, 300000) float process(int idx[1], out int at[1]) {\n"
               "    at[0] = 0; return idx[0] == 0 ? 16777216.0 : float(idx[0] >= 65536); }");
    ASSERT_CONTAINS(SHELL(0, RUN "--shape 196608").out, "[16908288,");
    use_kernel("@scatter(max, 1 << 20) int process(out int at[1]) { at[0] = 0; return 1; }");
    ASSERT_FAILS("limit of 2^36 steps; scatter floats", RUN "--shape 2048,2048");
}

TEST(prints_the_shortest_numbers_that_read_back)
{
    use_kernel(COPY);
    ASSERT_PRINTS("out: float32 [2, 2]\n[[  1,   2],\n [  3, 4.5]]\n",
                  RUN "--in 'A=[[1,2],[3,4.5]]'");
    ASSERT_PRINTS("out: float32 []\n0.1\n", RUN "--in A=0.1");
    ASSERT_PRINTS("out: float32 [2, 0]\n[]\n", RUN "--in 'A=[[],[]]'");
    ASSERT_PRINTS("out:float32[10]\n[100,16777216,1.0000001,0.0001,1e-05,\n"
                  "3.4028235e+38,1e+10,-0,-inf,nan]\n",
                  RUN "--in 'A=[1e2,16777216,1.00000012,1e-4,1e-5,3.40282347e38,1e10,-0,-inf,nan]'"
                      "| tr -d ' '");
    ASSERT_PRINTS("out: float32 [2]\n[ 123456792, -644006272]\n",
                  RUN "--in 'A=[123456792,-644006272]'");
}

TEST(abridges_large_tensors)
{
    use_kernel("int process(int idx[3]) { return idx[0] * 1000 + idx[2]; }");
    ASSERT_PRINTS("out: int32 [2, 1, 501]\n"
                  "[[[   0,    1,    2, ...,  498,  499,  500]],\n\n"
                  " [[1000, 1001, 1002, ..., 1498, 1499, 1500]]]\n",
                  RUN "--shape 2,1,501");
    ASSERT_LACKS(SHELL(0, RUN "--shape 2,1,500").out, "...");
}

TEST(reads_a_kernel_or_a_tensor_from_standard_input)
{
    use_kernel("float process() { return 7.0; }");
    ASSERT_PRINTS("out: float32 []\n7\n", "fragkit run - --shape '' <k.glsl");
    write_text("copy.glsl", COPY);
    ASSERT_PRINTS("out: float32 []\n7\n", RUN "--shape= --out - | fragkit run copy.glsl --in A=-");
    ASSERT_FAILS("<stdin>:1:", "echo 'float process() { return x; }' | fragkit run - --shape 1");
}

TEST(sets_parameters_of_every_kind)
{
    use_kernel(
        "struct Light { float power; };\n"
        "uniform Light lights[2]; uniform mat2 m; uniform int n; uniform bool on, off;\n"
        "float process(int idx[1]) {\n"
        "    return float[](lights[0].power, lights[1].power, m[1][0], float(n - 16777216),\n"
        "                   float(on), float(off))[idx[0]];\n"
        "}");
    const char *command = RUN "--shape 6 --set 'lights[0].power=4' --set 'lights[1].power=5' "
                              "--set m=1,2,3,4 --set on=true --set=off=false";
    ASSERT_PRINTS("out: float32 [6]\n[4, 5, 3, 1, 1, 0]\n", "%s --set n=0 --set n=16777217",
                  command);
    ASSERT_FAILS("fragkit: error: ", "%s", command);
    ASSERT_FAILS("1.5", "%s --set n=1.5", command);
    ASSERT_FAILS("typo", "%s --set n=1 --set typo=1", command);
}

TEST(passes_defines_and_include_paths_to_kernel_and_libraries)
{
    use_kernel("#include \"ten.glsl\"\nfloat process() { return scale(TEN) + float(ONE); }");
    SHELL(0, "mkdir inc");
    write_text("inc/ten.glsl", "#define TEN 10.0\n");
    write_text("first.glsl", "float scale(float x) { return 0.0; }");
    write_text("second.glsl",
               "@include \"ten.glsl\"\nfloat scale(float x) { return x * K * TEN; }");
    ASSERT_PRINTS("out: float32 []\n301\n",
                  RUN "--shape '' -Iinc -DONE -D K=3.0 --lib first.glsl --lib=second.glsl");
}

TEST(reads_kernels_as_other_systems_save_them)
{
    use_kernel("\xEF\xBB\xBF// caf\xC3\xA9\r\n#define TWICE(x) \\\r\n\t(2.0 * x)\r\n"
               "float process() { return TWICE(A()) + K; }");
    ASSERT_PRINTS("out: float32 []\n7\n", RUN "--in A=3 -DK=1.0");
    const char *message = SHELL(1, RUN "--in A=3").err;
    assert_ptr_equal(strstr(message, "k.glsl:4:39: error: "), message);

    static const char with_nul[] = "float process() { return 1.0; }\0 and more";
    write_bytes("k.glsl", with_nul, sizeof with_nul - 1);
    ASSERT_FAILS("k.glsl:1:32: error: ", RUN "--shape 1");
}

TEST(prints_or_saves_several_outputs)
{
    use_kernel(HALVE_AND_COUNT);
    const char *command = RUN "--in A=3 --in B=4:int32";
    ASSERT_PRINTS("H: float32 []\n1.5\n\nN: int32 []\n5\n", "%s", command);
    ASSERT_PRINTS("", "%s --out h.npy --out n.npy", command);
    assert_true(load("h.npy").floats[0] == 1.5F);
    assert_int_equal(load("n.npy").ints[0], 5);
    ASSERT_PRINTS("", "%s --out N=only.npy", command);
    assert_int_equal(load("only.npy").ints[0], 5);
    ASSERT_FAILS("say which output, as NAME=y.npy; the kernel's outputs are H, N", "%s --out y.npy",
                 command);
    ASSERT_FAILS("no output is named out", "%s --out out=y.npy", command);
}

TEST(inexact_storage_leaves_integers_exact)
{
    use_kernel(HALVE_AND_COUNT);
    ASSERT_PRINTS("H: float32 []\n1024\n\nN: int32 []\n16777217\n",
                  RUN "--in A=2049 --in B=16777216:int32 --storage f16");
}

TEST(byte_storage_leaves_floats_alone_and_refuses_what_does_not_fit)
{
    use_kernel(HALVE_AND_COUNT);
    ASSERT_PRINTS("H: float32 []\n1024.5\n\nN: int32 []\n-127\n",
                  RUN "--in A=2049 --in B=-128:int32 --storage i8");
    ASSERT_FAILS("outside 0 to 255", RUN "--in A=1 --in B=255:int32 --storage u8");
    ASSERT_FAILS("storage u8 holds only 0 to 255", RUN "--in A=1 --in B=256:int32 --storage u8");
}

TEST(a_pixel_shader_sees_rows_with_any_options)
{
    static const char *const options[] = {"", "--storage unorm8", "--storage f16"};
    use_kernel("void main() { outputColor = texture(A, TexCoords + vec2(1.0 / 3.0, 0.0)); }");
    for (size_t i = 0; i < COUNT_OF(options); i++)
        ASSERT_PRINTS("out: float32 [2, 3]\n[[1, 0, 0],\n [0, 1, 1]]\n",
                      RUN "--in 'A=[[0,1,0],[1,0,1]]' %s", options[i]);
}

TEST(names_the_tensor_that_cannot_be_made)
{
    use_kernel("float process() { return A(); }");
    ASSERT_FAILS("holds only up to 65504; use storage f32; that is input 'A'",
                 RUN "--in A=70000 --storage f16");
}

TEST(feeds_outputs_back)
{
    use_kernel("void process(out int P, out int Q) { P = B(); Q = A() + B(); }");
    const char *fibonacci = RUN "--in A=0:int32 --in B=1:int32 --feed P=A --feed Q=B";
    ASSERT_PRINTS("P: int32 []\n55\n\nQ: int32 []\n89\n", "%s --steps 10", fibonacci);
    ASSERT_PRINTS("P: int32 []\n1\n\nQ: int32 []\n1\n", "%s", fibonacci);

    use_kernel("float process() { return A() * B() + C(); }");
    const char *inputs = RUN "--in A=1 --in B=2 --in C=1";
    ASSERT_PRINTS("out: float32 []\n101\n", "%s --steps 3 --feed out=A --feed out=B", inputs);
    ASSERT_CONTAINS(SHELL(0, "%s --steps 3", inputs).err, "warning: without --feed");
}

TEST(feeds_an_output_whose_layout_differs_from_the_inputs)
{
    use_kernel("float process(int idx[2]) { return A_wrap(idx[0], idx[1] + 1); }");
    Outcome outcome = SHELL(0, RUN "--in 'A=[[1,2,3],[4,5,6]]' --shape 2,3:packed --layout "
                                   "unpacked --steps 5 --feed out=A --stats");
    assert_string_equal(outcome.out, "out: float32 [2, 3]\n[[3, 1, 2],\n [6, 4, 5]]\n");
    ASSERT_CONTAINS(outcome.err, "compiles: 1\n");
}

TEST(what_a_step_discards_is_zero_as_in_a_single_run)
{
    use_kernel("void main() { vec4 a = texture(A, TexCoords); if (a.r > 2.5) discard; outputColor "
               "= a + 1.0; }");
    static const char *const results[] = {"[1, 3, 0]", "[2, 0, 1]", "[3, 1, 2]", "[0, 2, 3]"};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        ASSERT_PRINTS(test_format("out: float32 [3]\n%s\n", results[i]),
                      RUN "--in 'A=[0,2,7]' --layout unpacked --feed out=A --steps %zu", i + 1);
}

TEST(a_header_with_pragma_once_serves_kernel_and_libraries)
{
    SHELL(0, "mkdir inc");
    write_text("inc/pair.glsl", "#pragma once\nstruct Pair { float a, b; };\n"
                                "float sum(Pair p) { return p.a + p.b; }");
    const char *twice = "#include \"pair.glsl\"\n#include \"inc/pair.glsl\"\n";
    write_text("lib.glsl", test_format("%sPair both(float x) { return Pair(x, x); }", twice));
    use_kernel(test_format("%sfloat process() { return sum(both(A())); }", twice));
    ASSERT_PRINTS("out: float32 []\n6\n", RUN "--in A=3 --lib lib.glsl -I \"$PWD/inc\"");
}

TEST(refuses_a_feed_that_does_not_fit)
{
    use_kernel(HALVE_AND_COUNT);
    const char *command = RUN "--in 'A=[1,2]' --in B=4:int32 --steps 2";
    ASSERT_FAILS("the output is int32 [2], but the input is float32 [2]", "%s --feed N=A", command);
    ASSERT_FAILS("the output is int32 [2], but the input is int32 []", "%s --feed N=B", command);
    ASSERT_FAILS("no output is named X", "%s --feed X=A", command);
}

TEST(shows_progress_only_on_a_terminal)
{
    use_kernel(COPY);
    const char *command = RUN "--in A=1 --steps 50 --feed out=A";
    assert_string_equal(SHELL(0, "%s", command).err, "");

    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        skip_test("there are no pseudo-terminals");
    ASSERT_PRINTS("out: float32 []\n1\n", "%s 2>%s", command, ptsname(terminal));
    char screen[4096] = "";
    for (ssize_t used = 0, size = 1; size > 0; used += size)
        size = read(terminal, screen + used, sizeof screen - 1 - (size_t)used);
    close(terminal);
    ASSERT_CONTAINS(screen, "  2%  1/50 steps");
    ASSERT_CONTAINS(screen, "=] 100%  50/50 steps");
}

TEST(checks_and_guards_on_request)
{
    use_kernel("int process() { return 12 / A() - 12 / A() + A() - 1; }");
    ASSERT_PRINTS("out: int32 []\n-1\n", RUN "--in A=0:int32 --safe");
    Outcome outcome = SHELL(1, RUN "--in A=2:int32 --check --steps 9 --feed out=A");
    assert_complaint(outcome, "k.glsl:1:", HERE);
    ASSERT_CONTAINS(outcome.err, "in step 3 of 9");
}

TEST(names_the_file_that_cannot_be_read)
{
    use_kernel(COPY);
    ASSERT_FAILS("fragkit: error: cannot read none.glsl: No such file", "fragkit run none.glsl");
    ASSERT_FAILS("cannot read none.npy", RUN "--in A=none.npy");
    ASSERT_FAILS("cannot read none.glsl", RUN "--in A=1 --lib none.glsl");
    ASSERT_FAILS("k.glsl is not a .npy, PNG or JPEG file", RUN "--in A=k.glsl");
}

TEST(describes_the_device)
{
    fk_device_info info;
    assert_true(fk_device_get_info(test_device(FK_TARGET_GL330), &info, NULL));
    const char *text = SHELL(0, "fragkit info --target gl330 | tr -s ' '").out;
    ASSERT_CONTAINS(text, test_format("version: %s\n", info.version));
    ASSERT_CONTAINS(text, "target: gl330\n");
    ASSERT_CONTAINS(text, test_format("storage: %s\n", fk_storage_name(info.storage)));
    ASSERT_CONTAINS(text, test_format("texture size: %d\n", info.limits.texture_size));
    ASSERT_FAILS("99", "fragkit info --adapter 99");
}

SUITE(IN_SCRATCH(prints_the_shortest_numbers_that_read_back), IN_SCRATCH(abridges_large_tensors),
      IN_SCRATCH(reads_a_kernel_or_a_tensor_from_standard_input),
      IN_SCRATCH(sets_parameters_of_every_kind),
      IN_SCRATCH(layout_image_passes_over_a_reductions_result),
      IN_SCRATCH(a_scatter_into_many_cells_keeps_small_terms_or_is_refused),
      IN_SCRATCH(passes_defines_and_include_paths_to_kernel_and_libraries),
      IN_SCRATCH(reads_kernels_as_other_systems_save_them),
      IN_SCRATCH(prints_or_saves_several_outputs),
      IN_SCRATCH(byte_storage_leaves_floats_alone_and_refuses_what_does_not_fit),
      IN_SCRATCH(inexact_storage_leaves_integers_exact), IN_SCRATCH(feeds_outputs_back),
      IN_SCRATCH(a_pixel_shader_sees_rows_with_any_options),
      IN_SCRATCH(names_the_tensor_that_cannot_be_made),
      IN_SCRATCH(feeds_an_output_whose_layout_differs_from_the_inputs),
      IN_SCRATCH(what_a_step_discards_is_zero_as_in_a_single_run),
      IN_SCRATCH(a_header_with_pragma_once_serves_kernel_and_libraries),
      IN_SCRATCH(refuses_a_feed_that_does_not_fit), IN_SCRATCH(shows_progress_only_on_a_terminal),
      IN_SCRATCH(checks_and_guards_on_request), IN_SCRATCH(names_the_file_that_cannot_be_read),
      IN_SCRATCH(describes_the_device))
