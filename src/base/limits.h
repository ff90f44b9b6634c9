/* The generator's own limits. They keep time, memory and stack in proportion to the input, and
 * docs/targets.md states them. */
#ifndef FK_BASE_LIMITS_H
#define FK_BASE_LIMITS_H

enum {
    MAX_SOURCE_BYTES = 16 << 20, /* one source with all its includes */
    MAX_TOKENS = 4 << 20,        /* of one source, counting every step of macro expansion */
    MAX_NAME_LENGTH = 1024,      /* of a number or an include's path too */
    MAX_INCLUDE_DEPTH = 64,
    MAX_INCLUDES = 16384,       /* carried out for one source */
    MAX_NESTING = 256,          /* of brackets, statements, conditionals and macro calls */
    MAX_TREE_HEIGHT = 4096,     /* of one expression, such as a long sum */
    MAX_TYPE_SCALARS = 65536,   /* in one array or struct */
    MAX_MEMBERS = 1024,         /* of one struct, which are searched in turn */
    MAX_OVERLOADS = 256,        /* of one name */
    MAX_UNROLL_TRIPS = 16384,   /* of one loop */
    MAX_GROWTH_NODES = 1 << 20, /* added by inlining, unrolling and lowering together */
    MAX_OPERATIONS = 1 << 23, /* that `max_operations` may allow; twice that is exact in a float */
    MAX_JOB_BYTES = 1 << 30,
};

#endif
