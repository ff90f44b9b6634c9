/* GLSL's built-in functions. */
#ifndef FK_GLSL_TREE_BUILTIN_H
#define FK_GLSL_TREE_BUILTIN_H

#include "glsl/tree/token.h"
#include "glsl/tree/type.h"

/* Each row: the id; the name in ES 3.00; the overloads of both versions; those of ES 3.00 alone.
 * An overload is the result's letter, then one for each parameter:
 *
 *   f i u b   a scalar            F I U B   a scalar or a vector, all of one size
 *   2 3 4     vec2, vec3, vec4    V J W C   a vector of float, int, uint or bool, all of one size
 *   p         ivec2               Q         a square matrix     M   any matrix, all alike
 *   s         a 2D sampler        t         what it reads       ?   follows from the arguments
 *   o         an out F            v         any float vector    k   a constant ivec2
 *   a         a layered sampler */
/* clang-format off */
#define BUILTINS(X) \
    X(RADIANS, "radians", "FF", "") X(DEGREES, "degrees", "FF", "") \
    X(SIN, "sin", "FF", "") X(COS, "cos", "FF", "") X(TAN, "tan", "FF", "") \
    X(ASIN, "asin", "FF", "") X(ACOS, "acos", "FF", "") X(ATAN, "atan", "FF FFF", "") \
    X(SINH, "sinh", "", "FF") X(COSH, "cosh", "", "FF") X(TANH, "tanh", "", "FF") \
    X(ASINH, "asinh", "", "FF") X(ACOSH, "acosh", "", "FF") X(ATANH, "atanh", "", "FF") \
    X(POW, "pow", "FFF", "") X(EXP, "exp", "FF", "") X(LOG, "log", "FF", "") \
    X(EXP2, "exp2", "FF", "") X(LOG2, "log2", "FF", "") X(SQRT, "sqrt", "FF", "") \
    X(INVERSESQRT, "inversesqrt", "FF", "") \
    X(ABS, "abs", "FF", "II") X(SIGN, "sign", "FF", "II") X(FLOOR, "floor", "FF", "") \
    X(TRUNC, "trunc", "", "FF") X(ROUND, "round", "", "FF") X(ROUND_EVEN, "roundEven", "", "FF") \
    X(CEIL, "ceil", "FF", "") X(FRACT, "fract", "FF", "") X(MOD, "mod", "FFF FFf", "") \
    X(MODF, "modf", "", "FFo") \
    X(MIN, "min", "FFF FFf", "III IIi UUU UUu") X(MAX, "max", "FFF FFf", "III IIi UUU UUu") \
    X(CLAMP, "clamp", "FFFF FFff", "IIII IIii UUUU UUuu") X(MIX, "mix", "FFFF FFFf", "FFFB") \
    X(STEP, "step", "FFF FfF", "") X(SMOOTHSTEP, "smoothstep", "FFFF FffF", "") \
    X(ISNAN, "isnan", "", "BF") X(ISINF, "isinf", "", "BF") \
    X(FLOAT_BITS_TO_INT, "floatBitsToInt", "", "IF") \
    X(FLOAT_BITS_TO_UINT, "floatBitsToUint", "", "UF") \
    X(INT_BITS_TO_FLOAT, "intBitsToFloat", "", "FI") \
    X(UINT_BITS_TO_FLOAT, "uintBitsToFloat", "", "FU") \
    X(PACK_SNORM, "packSnorm2x16", "", "u2") X(UNPACK_SNORM, "unpackSnorm2x16", "", "2u") \
    X(PACK_UNORM, "packUnorm2x16", "", "u2") X(UNPACK_UNORM, "unpackUnorm2x16", "", "2u") \
    X(PACK_HALF, "packHalf2x16", "", "u2") X(UNPACK_HALF, "unpackHalf2x16", "", "2u") \
    X(LENGTH, "length", "fF", "") X(DISTANCE, "distance", "fFF", "") X(DOT, "dot", "fFF", "") \
    X(CROSS, "cross", "333", "") X(NORMALIZE, "normalize", "FF", "") \
    X(FACEFORWARD, "faceforward", "FFFF", "") X(REFLECT, "reflect", "FFF", "") \
    X(REFRACT, "refract", "FFFf", "") \
    X(MATRIX_COMP_MULT, "matrixCompMult", "MMM", "") X(OUTER_PRODUCT, "outerProduct", "", "?vv") \
    X(TRANSPOSE, "transpose", "", "?M") X(DETERMINANT, "determinant", "", "fQ") \
    X(INVERSE, "inverse", "", "QQ") \
    X(LESS_THAN, "lessThan", "CVV CJJ", "CWW") \
    X(LESS_THAN_EQUAL, "lessThanEqual", "CVV CJJ", "CWW") \
    X(GREATER_THAN, "greaterThan", "CVV CJJ", "CWW") \
    X(GREATER_THAN_EQUAL, "greaterThanEqual", "CVV CJJ", "CWW") \
    X(EQUAL, "equal", "CVV CJJ CCC", "CWW") X(NOT_EQUAL, "notEqual", "CVV CJJ CCC", "CWW") \
    X(ANY, "any", "bC", "") X(ALL, "all", "bC", "") X(NOT, "not", "CC", "") \
    X(DFDX, "dFdx", "FF", "") X(DFDY, "dFdy", "FF", "") X(FWIDTH, "fwidth", "FF", "") \
    X(TEXTURE, "texture", "ts2 ts2f", "4a3") \
    X(TEXTURE_PROJ, "textureProj", "ts3 ts4 ts3f ts4f", "") \
    X(TEXTURE_SIZE, "textureSize", "", "psi") X(TEXEL_FETCH, "texelFetch", "", "tspi") \
    X(TEXEL_FETCH_OFFSET, "texelFetchOffset", "", "tspik") \
    X(TEXTURE_OFFSET, "textureOffset", "", "ts2k ts2kf") \
    X(TEXTURE_PROJ_OFFSET, "textureProjOffset", "", "ts3k ts4k ts3kf ts4kf") \
    X(TEXTURE_LOD, "textureLod", "", "ts2f") X(TEXTURE_LOD_OFFSET, "textureLodOffset", "", "ts2fk") \
    X(TEXTURE_PROJ_LOD, "textureProjLod", "", "ts3f ts4f") \
    X(TEXTURE_PROJ_LOD_OFFSET, "textureProjLodOffset", "", "ts3fk ts4fk") \
    X(TEXTURE_GRAD, "textureGrad", "", "ts222") \
    X(TEXTURE_GRAD_OFFSET, "textureGradOffset", "", "ts222k") \
    X(TEXTURE_PROJ_GRAD, "textureProjGrad", "", "ts322 ts422") \
    X(TEXTURE_PROJ_GRAD_OFFSET, "textureProjGradOffset", "", "ts322k ts422k")

typedef enum Builtin {
    BUILTIN_NONE,
#define X(id, name, common, es300) BUILTIN_##id,
    BUILTINS(X)
#undef X
    BUILTIN_COUNT
} Builtin;
/* clang-format on */

/* Its name in ES 3.00. */
const char *fk_builtin_name(Builtin builtin);

/* The result for these arguments in a version, 100 or 300; NULL if no overload takes them. */
const Type *fk_builtin_result(Builtin builtin, int version, const Type *const *args, int count);

/* Whether ES 1.00 has any overload of it. */
bool fk_builtin_in_es100(Builtin builtin);

/* The position of the argument that must be a constant offset, or -1. */
int fk_builtin_offset_argument(Builtin builtin);

static inline bool fk_builtin_takes_sampler(Builtin builtin)
{
    return builtin >= BUILTIN_TEXTURE;
}

static inline bool fk_builtin_is_fetch(Builtin builtin)
{
    return builtin == BUILTIN_TEXEL_FETCH || builtin == BUILTIN_TEXEL_FETCH_OFFSET;
}

static inline bool fk_builtin_is_derivative(Builtin builtin)
{
    return builtin >= BUILTIN_DFDX && builtin <= BUILTIN_FWIDTH;
}

/* The comparison that a function such as lessThan makes; TOKEN_END for any other function. */
TokenKind fk_comparison_of(Builtin builtin);

#endif
