/* Minifying by tokens: each language's traps, with the exact text that should come out. */
#include "in_memory.h"

static const char *minified(const char *file, const char *text)
{
    Embedded result = embed_files(FILES(file, text), true);
    ASSERT_OK(&result.error);
    return result.first_text;
}

#define GLSL(text, expected) assert_string_equal(minified("a.glsl", text), expected)
#define WGSL(text, expected) assert_string_equal(minified("a.wgsl", text), expected)
#define OPENCL(text, expected) assert_string_equal(minified("a.cl", text), expected)
#define UNCHANGED(file, text) assert_string_equal(minified(file, text), text)

TEST(comments_and_white_space_go)
{
    GLSL("// a\r\n\r\n #version 300 es // b\r\nint /* c */ x = 1 ;\rint/**/y;",
         "#version 300 es\nint x=1;int y;\n");
    GLSL(" /* only */ // comments", "");
    GLSL("a /*/ /* */ b /* // */ c // /*\nd", "a b c d\n");
}

TEST(tokens_that_would_merge_stay_apart)
{
    GLSL("a - -b + +c - --d & &e ^ ^f < <g / /**/ *h", "a- -b+ +c- --d& &e^ ^f< <g/ *h\n");
    OPENCL("0xE + 1, 1e1 + 1, x1e + 1, 1 .x, v.s0 .x, . 5", "0xE +1,1e1+1,x1e+1,1 .x,v.s0.x,. 5\n");
    OPENCL("L 'a', a < :: b, a - > b, . . ., ?\? =", "L 'a',a< ::b,a- >b,. . .,?\? =\n");
    WGSL("var a : array<vec4<f32> > = b ; let c : vec2<u32> = d >> 1 ;",
         "var a:array<vec4<f32> > =b;let c:vec2<u32> =d>>1;\n");
    GLSL("#define M -1\na - M * M", "#define M -1\na- M*M\n");
}

TEST(directives_keep_their_lines_and_their_spaces)
{
    GLSL("a\n  #  define  W  (x)\n#define F(x)  x\n#define C/**/(x)\n#\nb",
         "a\n#define W (x)\n#define F(x) x\n#define C (x)\n#\nb\n");
    GLSL("/* a */ #if A /* b\n */ && B\nx ;\n#else // c\ny ;\n#endif",
         "#if A && B\nx;\n#else\ny;\n#endif\n");
    GLSL("@include \"a//b\"\nx ;", "@include \"a//b\"\nx;\n");
    OPENCL("#include <a//b  c>\n#if __has_include(<d/*e>)\n#include_next \"f\\\" // g",
           "#include <a//b  c>\n#if __has_include(<d/*e>)\n#include_next \"f\\\"\n");
    WGSL("#ifdef A\n  @compute\n  fn f ( ) { }\n#endif", "#ifdef A\n@compute fn f(){}\n#endif\n");
}

TEST(continuations_mean_what_they_meant)
{
    OPENCL("#define A(x)   \\\r\n   x /* y */ \\\n \\\n + 1 \\\n\nb",
           "#define A(x) \\\nx \\\n+ 1\nb\n");
    OPENCL("#define F\\\n(x) x", "#define F\\\n(x) x\n");
    OPENCL("a +\\\n+ b\\\nc /\\\n* d *\\\n/ e // f \\\n g\nh", "a++b\\\nc e h\n");
    GLSL("#version 300 es\n// a \\\nb\nc", "#version 300 es\nc\n");
    WGSL("// a \\\nb", "b\n");
}

TEST(literals_are_kept)
{
    OPENCL("f ( \"a  // b \\\" /* c\" , '\"' , '\\'' , \"\\\\\" ) ; // d",
           "f(\"a  // b \\\" /* c\",'\"','\\'',\"\\\\\");\n");
    OPENCL("#if 0\nit's  so\n  x ;\n#endif\n#error don't  \ny ;",
           "#if 0\nit's  so\nx;\n#endif\n#error don't  \ny;\n");
    GLSL("#error don't /* a\n' */ b", "#error don't b\n");
}

TEST(wgsl_has_comments_and_blanks_of_its_own)
{
    WGSL("a /* b /* c */ d */ e /*/*/ */*/ f", "a e f\n");
    WGSL("a // b\xE2\x80\xA8 c // d\v e\xE2\x80\x8E; \xC3\xA9 \xC3\xA8",
         "a c e;\xC3\xA9 \xC3\xA8\n");
}

TEST(what_the_preprocessor_can_observe_is_kept)
{
    OPENCL("#define S(x) #x\nS(a  +\nb) ;", "#define S(x) #x\nS(a + b) ;\n");
    OPENCL("#define P(x) x ## y\nP(a + b) ;", "#define P(x) x ## y\nP(a+b);\n");
    GLSL("// a\n#define L \\\n\\\n __LINE__\n/* b\n*/ x =\n\n L ;",
         "\n#define L \\\n\\\n__LINE__\n\nx=\n\nL;\n");
}

TEST(text_on_which_compilers_disagree_is_left_as_it_is)
{
    UNCHANGED("a.cl", "#define A  1 \\ \n + 2");
    UNCHANGED("a.cl", "// a \\ \n b ;");
    UNCHANGED("a.cl", "// what?\?/\n b ;");
    UNCHANGED("a.cl", "?\?=define A\n b ;");
    UNCHANGED("a.cl", "%:define A\n b ;");
    UNCHANGED("a.cl", "R\"( \" // )\" ;");
    UNCHANGED("a.cl", "#error it's /* a\n b ;");
    UNCHANGED("a.glsl", "#version 100\n// a \\\n b ;");
    UNCHANGED("a.glsl", "a ; /*\n*/ #define B\n c ;");
    GLSL("#version 100\n// /\\\n// \\/\n b ;", "#version 100\nb;\n");
    OPENCL("// a ?\?/ b\n c ;", "c;\n");
}

TEST(a_comment_with_no_end_is_an_error)
{
    Embedded result = embed_files(FILES("a.wgsl", "\n\n#include \"i\"", "i", "\n/* /* */"), true);
    ASSERT_ERROR(&result.error, FK_ERROR_SYNTAX, 2, "d/i:2:1: error: this comment has no end");
}

TEST(a_minified_kernel_computes_the_same_for_each_define)
{
    const char *kernel = minified("a.glsl", "#define W (x+1.0)\n"
                                            "float arm() {\n"
                                            "#ifdef V\n"
                                            "    return 1.0;\n"
                                            "#else\n"
                                            "    return 2.0;\n"
                                            "#endif\n"
                                            "}\n"
                                            "float process(int idx[1]) {\n"
                                            "    float x = 2.0, a = 1.0, b = 2.0;\n"
                                            "    if (idx[0] == 0) return W;\n"
                                            "    return idx[0] == 1 ? a - -b : arm();\n"
                                            "}\n");
    EXPECT(.source = kernel, .shape = FK_SHAPE(3), .outputs = {{FLOATS(3, 3, 2)}});
    EXPECT(.source = kernel, .preprocess.defines = FK_NAMES("V"), .shape = FK_SHAPE(3),
           .outputs = {{FLOATS(3, 3, 1)}});
}

SUITE(cmocka_unit_test(comments_and_white_space_go),
      cmocka_unit_test(tokens_that_would_merge_stay_apart),
      cmocka_unit_test(directives_keep_their_lines_and_their_spaces),
      cmocka_unit_test(continuations_mean_what_they_meant), cmocka_unit_test(literals_are_kept),
      cmocka_unit_test(wgsl_has_comments_and_blanks_of_its_own),
      cmocka_unit_test(what_the_preprocessor_can_observe_is_kept),
      cmocka_unit_test(text_on_which_compilers_disagree_is_left_as_it_is),
      cmocka_unit_test(a_comment_with_no_end_is_an_error),
      cmocka_unit_test(a_minified_kernel_computes_the_same_for_each_define))
