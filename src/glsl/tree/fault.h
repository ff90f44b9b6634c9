/* The faults that a run can have, and what a generation learns about them. */
#ifndef FK_GLSL_TREE_FAULT_H
#define FK_GLSL_TREE_FAULT_H

typedef enum FaultKind {
    FAULT_TENSOR_INDEX,
    FAULT_TEXEL,       /* of texelFetch */
    FAULT_ARRAY_INDEX, /* is clamped, and a fault only under `check` */
    FAULT_AXIS,        /* gives a size of 0, and likewise */
    FAULT_DIVISION,
    FAULT_LOOP,
    FAULT_WORK,           /* an element reaches `max_operations` */
    FAULT_STORAGE,        /* a finite result that storage f16, u8 or i8 cannot hold */
    FAULT_OPERATOR_INDEX, /* that ONNX forbids */
    FAULT_INT64,          /* that leaves 32 bits */
    FAULT_FLOAT64,        /* that leaves the range of a float32 */
    FAULT_KIND_COUNT
} FaultKind;

/* Sets of kinds. */
#define FAULT_BIT(kind) (1u << (kind))
enum { ALL_FAULTS = FAULT_BIT(FAULT_KIND_COUNT) - 1 };

/* What a value can depend on, besides the sizes and the element's position. */
typedef enum Cause { FROM_PARAMETERS = 1 << 0, FROM_DATA = 1 << 1 } Cause;

/* The faults that could not be ruled out. */
typedef struct Doubts {
    unsigned kinds;
    unsigned causes; /* on which it depends whether one happens */
    int value_count; /* the most numbers that the message of one needs */
} Doubts;

/* All of a fault's message but its numbers. Any of the strings may be NULL. */
typedef struct FaultText {
    FaultKind kind;
    int value_count, line, column;
    const char *file;
    const char *before, *after;   /* the place; the line with a caret */
    const char *subject, *bounds; /* such as "A" and "[2, 3]" */
    const char *position_title;   /* a literal, such as "output" */
} FaultText;

#endif
