/* What fragkit run does at each step: the uniforms that count, and the frames that it saves. */
#include "support/shell.h"

#define RUN "fragkit run k.glsl "
#define COUNTING RUN "--in A=zeros:2 --feed out=A "
#define FAULTING RUN "--in A=3:int32 --feed U=A "

static void use_kernel(const char *source)
{
    test_device(FK_TARGET_ES300);
    write_text("k.glsl", source);
}

static const char COUNT[] = "float process() { return A() + 1.0; }";
/* From A = 3, the fourth step divides by zero. */
static const char COUNT_DOWN[] = "void process(out int U, out int V) { U = A() - 1; V = 6 / A(); }";

/* Hidden ones too, so that a temporary file shows. */
static void assert_files(const char *names)
{
    ASSERT_PRINTS(names, "LC_ALL=C ls -A | grep -v -e k.glsl -e samples | tr '\\n' ' '");
}

static void assert_frame(const char *path, float value)
{
    assert_float_equal(load(path).floats[0], value, 0);
}

TEST(step_counts_from_zero_or_from_where_it_is_set)
{
    use_kernel("uniform int STEP; int process() { return 10 * A() + STEP; }");
    const char *run = RUN "--in A=9:int32 --feed out=A";
    ASSERT_PRINTS("out: int32 []\n90\n", "%s", run);
    ASSERT_PRINTS("out: int32 []\n90123\n", "%s --steps 4", run);
    ASSERT_PRINTS("out: int32 []\n9567\n", "%s --steps 3 --set STEP=1 --set STEP=5", run);
    ASSERT_CONTAINS(SHELL(0, "%s --steps 7 --stats", run).err, "compiles: 1\n");
    ASSERT_FAILS("cannot hold 0.5", "%s --set STEP=0.5", run);
    ASSERT_FAILS("is given 2", "%s --set STEP=1,2", run);
    ASSERT_FAILS("cannot hold 2147483648", "%s --set STEP=2147483647 --steps 2", run);
    assert_string_equal(SHELL(0, RUN "--in A=9:int32 --steps 2").err, "");
    use_kernel("uniform int STEP = 3; int process() { return 10 * A() + STEP; }");
    ASSERT_PRINTS("out: int32 []\n934\n", "%s --steps 2", run);
    ASSERT_PRINTS("out: int32 []\n91\n", "%s --set STEP=1", run);
}

TEST(a_step_of_another_type_is_the_kernels_own)
{
    use_kernel("uniform float STEP; float process() { return A() + STEP; }");
    ASSERT_PRINTS("out: float32 [2]\n[1.5, 1.5]\n", COUNTING "--steps 3 --set STEP=0.5");
    ASSERT_FAILS("'STEP' (float) is not set", COUNTING);
}

TEST(a_fault_that_depends_on_the_step_is_found)
{
    use_kernel("uniform int STEP; float process() { return A(STEP); }");
    ASSERT_PRINTS("out: float32 []\n7\n", RUN "--in 'A=[5,6,7]' --shape '' --steps 3");
    ASSERT_FAILS("k.glsl:1:", RUN "--in 'A=[5,6,7]' --shape '' --steps 4");
}

TEST(time_passes_at_sixty_steps_a_second)
{
    use_kernel("uniform int iFrame; uniform float iTime, iTimeDelta;\n"
               "float process(int i[1]) { return vec3(iFrame, iTime, iTimeDelta)[i[0]]; }");
    ASSERT_PRINTS("out:float32[3][0,0,0.016666668]", RUN "--shape 3 | tr -d ' \\n'");
    const char *run = RUN "--shape 3 --steps 91";
    ASSERT_PRINTS("out:float32[3][90,1.5,0.016666668]", "%s | tr -d ' \\n'", run);
    ASSERT_PRINTS("out:float32[3][100,3.5,0.016666668]",
                  "%s --set iFrame=10 --set iTime=2 | tr -d ' \\n'", run);
    ASSERT_PRINTS("out:float32[3][90,45,0.5]", "%s --set iTimeDelta=0.5 | tr -d ' \\n'", run);
}

TEST(saves_a_frame_at_every_step)
{
    use_kernel(COUNT);
    ASSERT_PRINTS("", COUNTING "--steps 3 --out f%%d.npy --out last.npy");
    assert_files("f0.npy f1.npy f2.npy last.npy ");
    for (int i = 0; i < 3; i++)
        assert_frame(test_format("f%d.npy", i), (float)i + 1);
    assert_frame("last.npy", 3);
}

TEST(saves_a_frame_after_every_kth_step)
{
    use_kernel(COUNT);
    SHELL(0, COUNTING "--steps 11 --every 3 --out f%%04d.npy --out last.npy");
    assert_files("f0000.npy f0001.npy f0002.npy last.npy ");
    for (int i = 0; i < 3; i++)
        assert_frame(test_format("f%04d.npy", i), 3 * ((float)i + 1));
    assert_frame("last.npy", 11);
}

TEST(saves_frames_of_several_outputs)
{
    use_kernel(COUNT_DOWN);
    SHELL(0, FAULTING "--steps 3 --out u%%d.npy --out v%%d.npy");
    for (int i = 0; i < 3; i++) {
        assert_int_equal(load(test_format("u%d.npy", i)).ints[0], 2 - i);
        assert_int_equal(load(test_format("v%d.npy", i)).ints[0], 6 / (3 - i));
    }
}

TEST(warns_once_of_frames_that_are_clamped)
{
    use_kernel(COUNT);
    ASSERT_PRINTS("fragkit: warning: f1.png: 1 of 1 values lie outside 0 to 1, and are saved as "
                  "black or white\n",
                  RUN "--in A=zeros:1,1 --feed out=A --steps 4 --out f%%d.png 2>&1");
    assert_files("f0.png f1.png f2.png f3.png ");
}

TEST(only_a_number_makes_percent_signs_special)
{
    use_kernel(COUNT);
    SHELL(0, COUNTING "%s",
          "--out 5%.npy --out a%%.npy --out b%s%n%d.npy --out c%%%012d%.npy --out d%%d.npy");
    SHELL(0, "fragkit op Neg --in 1 --out e%%d.npy");
    assert_files("5%.npy a%%.npy b%s%n0.npy c%000000000000%.npy d%d.npy e%d.npy ");
}

TEST(refuses_frames_that_make_no_sense)
{
    static const char *const cases[][2] = {
        {"--out f%d-%d.npy", "one frame number"},
        {"--out my%20data.npy", "write %020d for a frame number, or %% for a plain %"},
        {"--out f%099999999999999999999d.npy", "at most 255 digits"},
        {"--out f%d", "must end in .npy or .png"},
        {"--every 2", "--every needs an --out with a frame number"},
        {"--every 2 --out f%%d.npy", "--every needs an --out with a frame number"},
        {"--every 0 --out f%d.npy", "a whole number from 1"},
        {"--every -1 --out f%d.npy", "a whole number from 1"},
        {"--every 21 --out f%d.npy", "would save no frame, since --steps is 20"},
        {"--out f%d.npy --out ./f%d.npy", "writes the same file"},
        {"--out f%d.npy --out ./f13.npy", "both write ./f13.npy"},
        {"--out f%d.npy --out f%02d.npy", "both write f19.npy"},
    };
    use_kernel(COUNT);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(SHELL(2, COUNTING "--steps 20 %s", cases[i][0]).err, cases[i][1]);
    ASSERT_FAILS("cannot write none/0.npy: No such file",
                 COUNTING "--steps 2000000000 --every 1000000000 --out none/%%d.npy");
    ASSERT_FAILS("but the tensor is [2]", COUNTING "--out f%%d.png");
    assert_files("");
    ASSERT_FAILS("both write f32.npy", COUNTING "--steps 5 --out f%%d2.npy --out f3%%d.npy");
    SHELL(0, COUNTING "--steps 2 --out g%%d.npy --out g2.npy --out g01.npy");
}

TEST(a_fault_keeps_the_new_frames_before_it)
{
    use_kernel(COUNT_DOWN);
    ASSERT_FAILS("k.glsl:1:", FAULTING "--steps 9 --out U=u%%d.npy --out V=v.npy");
    assert_files("u0.npy u1.npy u2.npy ");
    assert_int_equal(load("u2.npy").ints[0], 0);
}

TEST(frames_replace_files_only_if_all_goes_well)
{
    use_kernel(COUNT_DOWN);
    SHELL(0, "fragkit op Identity --in 3:int32 --out u1.npy");
    const char *run = RUN "--in A=u1.npy --feed U=A --out U=u%d.npy";
    ASSERT_FAILS("k.glsl:1:", "%s --steps 4", run);
    assert_files("u0.npy u1.npy ");
    assert_int_equal(load("u1.npy").ints[0], 3);
    ASSERT_FAILS("No space left", "%s --steps 3 --out V=- >/dev/full", run);
    assert_files("u0.npy u1.npy ");
    assert_int_equal(load("u1.npy").ints[0], 3);

    SHELL(0, "%s --steps 3", run);
    assert_files("u0.npy u1.npy u2.npy ");
    assert_int_equal(load("u1.npy").ints[0], 1);
}

TEST(an_interrupt_leaves_whole_frames_and_harms_no_file)
{
    use_kernel(COUNT);
    write_text("f1.npy", "precious");
    /* The third frame goes to a pipe, so the signal comes while the second waits. */
    SHELL(128 + 15, "mkfifo f2.npy; " COUNTING "--steps 2000000000 --every 500 --out f%%d.npy &\n"
                    "cat f2.npy >/dev/null; kill $!; wait $!");
    assert_files("f0.npy f1.npy f2.npy ");
    assert_frame("f0.npy", 500);
    ASSERT_PRINTS("precious", "cat f1.npy");
}

SUITE(IN_SCRATCH(step_counts_from_zero_or_from_where_it_is_set),
      IN_SCRATCH(a_step_of_another_type_is_the_kernels_own),
      IN_SCRATCH(a_fault_that_depends_on_the_step_is_found),
      IN_SCRATCH(time_passes_at_sixty_steps_a_second), IN_SCRATCH(saves_a_frame_at_every_step),
      IN_SCRATCH(saves_a_frame_after_every_kth_step), IN_SCRATCH(saves_frames_of_several_outputs),
      IN_SCRATCH(warns_once_of_frames_that_are_clamped),
      IN_SCRATCH(only_a_number_makes_percent_signs_special),
      IN_SCRATCH(refuses_frames_that_make_no_sense),
      IN_SCRATCH(a_fault_keeps_the_new_frames_before_it),
      IN_SCRATCH(frames_replace_files_only_if_all_goes_well),
      IN_SCRATCH(an_interrupt_leaves_whole_frames_and_harms_no_file))
