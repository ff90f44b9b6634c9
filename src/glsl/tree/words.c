#include "glsl/tree/words.h"

#include "glsl/tree/builtin.h"

enum { BOTH = WORD_IN_BOTH, OLD = WORD_IN_100, NEW = WORD_IN_300 };

static const struct {
    const char *text;
    uint8_t versions;
} keywords[KEYWORD_FIRST_TYPE] = {
    [KEYWORD_BREAK] = {"break", BOTH},
    [KEYWORD_CASE] = {"case", NEW},
    [KEYWORD_CONTINUE] = {"continue", BOTH},
    [KEYWORD_DEFAULT] = {"default", NEW},
    [KEYWORD_DISCARD] = {"discard", BOTH},
    [KEYWORD_DO] = {"do", BOTH},
    [KEYWORD_ELSE] = {"else", BOTH},
    [KEYWORD_FALSE] = {"false", BOTH},
    [KEYWORD_FOR] = {"for", BOTH},
    [KEYWORD_IF] = {"if", BOTH},
    [KEYWORD_PRECISION] = {"precision", BOTH},
    [KEYWORD_RETURN] = {"return", BOTH},
    [KEYWORD_SWITCH] = {"switch", NEW},
    [KEYWORD_TRUE] = {"true", BOTH},
    [KEYWORD_WHILE] = {"while", BOTH},
    [KEYWORD_STRUCT] = {"struct", BOTH},
    [KEYWORD_INVARIANT] = {"invariant", BOTH},
    [KEYWORD_FLAT] = {"flat", NEW},
    [KEYWORD_SMOOTH] = {"smooth", NEW},
    [KEYWORD_LAYOUT] = {"layout", NEW},
    [KEYWORD_CENTROID] = {"centroid", NEW},
    [KEYWORD_CONST] = {"const", BOTH},
    [KEYWORD_IN] = {"in", BOTH},
    [KEYWORD_OUT] = {"out", BOTH},
    [KEYWORD_INOUT] = {"inout", BOTH},
    [KEYWORD_UNIFORM] = {"uniform", BOTH},
    [KEYWORD_ATTRIBUTE] = {"attribute", OLD},
    [KEYWORD_VARYING] = {"varying", OLD},
    [KEYWORD_LOWP] = {"lowp", BOTH},
    [KEYWORD_MEDIUMP] = {"mediump", BOTH},
    [KEYWORD_HIGHP] = {"highp", BOTH},
};

/* clang-format off */
#define VECTOR_ROWS(base, scalar, prefix, versions) \
    {scalar, versions, &fk_numeric_types[base][0][0]}, \
    {prefix "vec2", versions, &fk_numeric_types[base][0][1]}, \
    {prefix "vec3", versions, &fk_numeric_types[base][0][2]}, \
    {prefix "vec4", versions, &fk_numeric_types[base][0][3]}
#define MATRIX_ROWS(n) \
    {"mat" #n, BOTH, &fk_numeric_types[BASE_FLOAT][n - 1][n - 1]}, \
    {"mat" #n "x2", NEW, &fk_numeric_types[BASE_FLOAT][n - 1][1]}, \
    {"mat" #n "x3", NEW, &fk_numeric_types[BASE_FLOAT][n - 1][2]}, \
    {"mat" #n "x4", NEW, &fk_numeric_types[BASE_FLOAT][n - 1][3]}
/* A kernel may declare one of these, but no input is ever one, so nothing reads it. */
#define UNREAD_SAMPLER(name, versions) \
    {name, versions, \
     &(const Type){.base = BASE_SAMPLER, .has_sampler = true, .scalars = 1, .spelling = name}}

static const struct {
    const char *text;
    uint8_t versions;
    const Type *type;
} types[] = {
    {"void", BOTH, TYPE_VOID},
    VECTOR_ROWS(BASE_FLOAT, "float", "", BOTH), VECTOR_ROWS(BASE_INT, "int", "i", BOTH),
    VECTOR_ROWS(BASE_UINT, "uint", "u", NEW), VECTOR_ROWS(BASE_BOOL, "bool", "b", BOTH),
    MATRIX_ROWS(2), MATRIX_ROWS(3), MATRIX_ROWS(4),
    {"sampler2D", BOTH, &fk_sampler2d_type}, {"isampler2D", NEW, &fk_isampler2d_type},
    {"samplerExternalOES", BOTH, &fk_external_sampler_type},
    UNREAD_SAMPLER("samplerCube", BOTH), UNREAD_SAMPLER("sampler3D", NEW),
    UNREAD_SAMPLER("sampler2DShadow", NEW), UNREAD_SAMPLER("samplerCubeShadow", NEW),
    UNREAD_SAMPLER("sampler2DArray", NEW), UNREAD_SAMPLER("sampler2DArrayShadow", NEW),
    UNREAD_SAMPLER("isampler3D", NEW), UNREAD_SAMPLER("isamplerCube", NEW),
    UNREAD_SAMPLER("isampler2DArray", NEW), UNREAD_SAMPLER("usampler2D", NEW),
    UNREAD_SAMPLER("usampler3D", NEW), UNREAD_SAMPLER("usamplerCube", NEW),
    UNREAD_SAMPLER("usampler2DArray", NEW),
};
/* clang-format on */

static const struct {
    const char *text;
    Builtin builtin;
} es100_spellings[] = {
    {"texture2D", BUILTIN_TEXTURE},
    {"texture2DProj", BUILTIN_TEXTURE_PROJ},
    {"texture2DLodEXT", BUILTIN_TEXTURE_LOD},
    {"texture2DProjLodEXT", BUILTIN_TEXTURE_PROJ_LOD},
    {"texture2DGradEXT", BUILTIN_TEXTURE_GRAD},
    {"texture2DProjGradEXT", BUILTIN_TEXTURE_PROJ_GRAD},
};

static const char reserved_in_both[] =
    "asm cast class default double dvec2 dvec3 dvec4 enum extern external fixed flat fvec2 fvec3 "
    "fvec4 goto half hvec2 hvec3 hvec4 inline input interface long namespace noinline output "
    "public sampler1D sampler1DShadow sampler2DRect sampler2DRectShadow sampler2DShadow sampler3D "
    "sampler3DRect short sizeof static superp switch template this typedef union unsigned using "
    "volatile";

static const char reserved_in_300[] =
    "active atomic_uint attribute coherent common filter iimage1D iimage1DArray iimage2D "
    "iimage2DArray iimage3D iimageBuffer iimageCube image1D image1DArray image1DArrayShadow "
    "image1DShadow image2D image2DArray image2DArrayShadow image2DShadow image3D imageBuffer "
    "imageCube isampler1D isampler1DArray isampler2DMS isampler2DMSArray isampler2DRect "
    "isamplerBuffer noperspective partition patch readonly resource restrict sample "
    "sampler1DArray sampler1DArrayShadow sampler2DMS sampler2DMSArray samplerBuffer subroutine "
    "uimage1D uimage1DArray uimage2D uimage2DArray uimage3D uimageBuffer uimageCube usampler1D "
    "usampler1DArray usampler2DMS usampler2DMSArray usampler2DRect usamplerBuffer varying "
    "writeonly";

/* Desktop GLSL, later versions, Vulkan's dialect and extensions that drivers switch on unasked.
 * The writer also avoids the families that start like a sampler, image or texture function. */
static const char taken_elsewhere[] =
    "main defined VULKAN buffer shared precise row_major column_major sampler samplerShadow "
    "subpassInput demote dmat2 dmat3 dmat4 float16_t int64_t uint64_t noise1 noise2 noise3 noise4 "
    "ftransform fma frexp ldexp bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB "
    "findMSB uaddCarry usubBorrow umulExtended imulExtended packUnorm4x8 packSnorm4x8 "
    "unpackUnorm4x8 unpackSnorm4x8 barrier memoryBarrier EmitVertex EndPrimitive textureGather "
    "textureQueryLod imageLoad imageStore imageSize";

static void mark_list(Names *names, const char *words, int marks)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        fk_intern(names, words, length)->reserved |= marks | NEVER_WRITTEN;
        words += length + (words[length] == ' ');
    }
}

static Name *mark(Names *names, const char *text, int versions)
{
    Name *name = fk_name(names, text);
    name->reserved |= versions | NEVER_WRITTEN;
    return name;
}

void fk_mark_words(Names *names)
{
    for (int i = KEYWORD_NONE + 1; i < KEYWORD_FIRST_TYPE; i++)
        mark(names, keywords[i].text, keywords[i].versions)->keyword = (uint8_t)i;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        mark(names, types[i].text, types[i].versions)->keyword = (uint8_t)(KEYWORD_FIRST_TYPE + i);

    for (Builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_COUNT; builtin++) {
        bool in_both = fk_builtin_in_es100(builtin) && !fk_builtin_takes_sampler(builtin);
        mark(names, fk_builtin_name(builtin), in_both ? BOTH : NEW)->builtin = (uint8_t)builtin;
    }
    for (size_t i = 0; i < COUNT_OF(es100_spellings); i++)
        mark(names, es100_spellings[i].text, OLD)->builtin = (uint8_t)es100_spellings[i].builtin;

    mark_list(names, reserved_in_both, RESERVED_IN_100 | RESERVED_IN_300);
    mark_list(names, "packed", RESERVED_IN_100);
    mark_list(names, reserved_in_300, RESERVED_IN_300);
    mark_list(names, taken_elsewhere, 0);
}

const Type *fk_keyword_type(Keyword keyword)
{
    return types[keyword - KEYWORD_FIRST_TYPE].type;
}
