/* GLSL's types. Equal types are the same pointer. */
#ifndef FK_GLSL_TREE_TYPE_H
#define FK_GLSL_TREE_TYPE_H

#include "base/names.h"

/* The first four are in the order of fk_scalar. */
typedef enum BaseType {
    BASE_FLOAT,
    BASE_INT,
    BASE_UINT,
    BASE_BOOL,
    BASE_VOID,
    BASE_SAMPLER,
    BASE_STRUCT,
    BASE_ARRAY
} BaseType;

typedef struct Type Type;

typedef struct Field {
    const Name *name;
    const Type *type;
    int offset;              /* of its first scalar within the struct's */
    const Name *output_name; /* set by the writer */
} Field;

typedef struct Struct {
    const Name *name; /* NULL if it has none */
    Location at;
    Field *fields;
    int field_count;
    int depth;               /* of structs within it */
    const Name *output_name; /* set by the writer */
} Struct;

struct Type {
    BaseType base;
    /* A scalar is 1 by 1, a vector has rows, a matrix has columns too. Other types have 0. */
    uint8_t rows, columns;
    bool has_array, has_sampler; /* it is one, or holds one */
    int scalars;                 /* in all, flattened; a matrix goes column by column */
    const char *spelling;        /* of a built-in type */
    const Type *element;         /* of an array; of a sampler, what a read gives, or NULL */
    int length;                  /* of an array; 0 only while the parser awaits an initialiser */
    Struct *record;
};

/* One component of a constant. A bool is 0 or 1 in `i`. */
typedef union Scalar {
    float f;
    int32_t i;
    uint32_t u;
} Scalar;

/* Indexed by base, columns - 1 and rows - 1. */
extern const Type fk_numeric_types[4][4][4];
extern const Type fk_void_type, fk_sampler2d_type, fk_isampler2d_type, fk_external_sampler_type;
extern const Type fk_layered_sampler_type; /* of an input in layers; no kernel can name it */

#define TYPE_FLOAT (&fk_numeric_types[BASE_FLOAT][0][0])
#define TYPE_INT (&fk_numeric_types[BASE_INT][0][0])
#define TYPE_UINT (&fk_numeric_types[BASE_UINT][0][0])
#define TYPE_BOOL (&fk_numeric_types[BASE_BOOL][0][0])
#define TYPE_VEC2 (&fk_numeric_types[BASE_FLOAT][0][1])
#define TYPE_VEC4 (&fk_numeric_types[BASE_FLOAT][0][3])
#define TYPE_VOID (&fk_void_type)

/* One row gives the scalar. */
static inline const Type *fk_vector_type(BaseType base, int rows)
{
    return &fk_numeric_types[base][0][rows - 1];
}

static inline const Type *fk_matrix_type(int columns, int rows)
{
    return &fk_numeric_types[BASE_FLOAT][columns - 1][rows - 1];
}

/* A scalar, a vector or a matrix. */
static inline bool fk_is_basic(const Type *type)
{
    return type->base <= BASE_BOOL;
}

static inline bool fk_is_scalar(const Type *type)
{
    return type->rows == 1;
}

static inline bool fk_is_vector(const Type *type)
{
    return type->rows > 1 && type->columns == 1;
}

static inline bool fk_is_matrix(const Type *type)
{
    return type->columns > 1;
}

static inline bool fk_is_integer(const Type *type)
{
    return type->base == BASE_INT || type->base == BASE_UINT;
}

/* Whether their product is that of linear algebra, and not one of components. */
static inline bool fk_multiply_as_matrices(const Type *left, const Type *right)
{
    return (fk_is_matrix(left) || fk_is_matrix(right)) && !fk_is_scalar(left) &&
           !fk_is_scalar(right);
}

static inline const Type *fk_without_array(const Type *type)
{
    return type->base == BASE_ARRAY ? type->element : type;
}

/* What indexing an array, a matrix or a vector gives, and how many indices it has. */
const Type *fk_element_type(const Type *type);
int fk_index_count(const Type *type);

/* As it is written, for messages. */
const char *fk_type_text(Job *job, const Type *type);

#endif
