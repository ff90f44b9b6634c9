/* The generator: a kernel, its tensors and a target go in; a shader and its reflection come out.
 * It makes no GL call and needs only the C library. */
#ifndef FRAGKIT_GENERATE_H
#define FRAGKIT_GENERATE_H

#include <stdint.h>

#include "layout.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Text from callbacks ------------------------------------------------------------------------ */

/* Collects the GLSL that a callback supplies. Valid until the callback returns. */
typedef struct fk_text fk_text;

FK_API void fk_text_append(fk_text *text, const char *bytes, size_t size);

/* As printf. Mind the locale if you print floats with it. */
FK_API void fk_text_printf(fk_text *text, const char *format, ...);

/* How a source's directives are resolved. */
typedef struct fk_preprocess {
    fk_names defines;       /* "NAME", which means 1, or "NAME=VALUE" or "NAME(x)=VALUE". */
    fk_names include_paths; /* Searched in order, after the folder of the including file. */
    /* If set, it supplies every include and no file is opened. It appends the text of `path`,
     * which the file `from` asks for, and returns true; or returns false if there is none. */
    bool (*include)(const char *path, const char *from, fk_text *text, void *user);
    void *user;
} fk_preprocess;

/* The registry of routines ------------------------------------------------------------------- */

/* The built-in routines, and those that you add. Once nothing more is being added, any number of
 * threads may generate from it. */
typedef struct fk_registry fk_registry;

typedef struct fk_binding {
    const char *name;
    fk_spec spec;
    fk_view view; /* If given, it is what the kernel sees of the tensor. */
    /* Instead of a tensor: the name of an earlier stage. The kernel can read it only as A(). */
    const char *stage;
} fk_binding;

/* What a provider is asked. The specs are resolved. */
typedef struct fk_request {
    const char *name; /* The routine, or the struct or constant, that is needed. */
    const fk_binding *inputs;
    size_t input_count;
    const fk_spec *output; /* NULL while @shape is being worked out. */
    fk_target target;
} fk_request;

/* A library is GLSL text, or a provider that writes routines when they are called for. A later
 * library wins over an earlier one, and the kernel wins over both. */
typedef struct fk_library_desc {
    const char *name; /* For messages and relative includes. ["library"] */
    const char *source;
    size_t source_size;       /* [up to the first NUL] */
    fk_preprocess preprocess; /* For `source`; applied once, when the library is added. */
    /* Appends the definition of `request->name`, with any overloads and helpers, or appends
     * nothing if the routine is not its own. A routine named after an input, with one int per
     * axis, becomes that input's accessor. Returning false fails the generation, with the
     * appended text as the reason. `user` must outlive the registry. */
    bool (*provide)(const fk_request *request, fk_text *text, void *user);
    void *user;
} fk_library_desc;

/* `allocator` may be NULL. It also serves every generation from this registry. */
FK_API fk_registry *fk_registry_create(const fk_allocator *allocator, fk_error *error);

/* A failure leaves the registry as it was. */
FK_API bool fk_registry_add(fk_registry *registry, const fk_library_desc *desc, fk_error *error);

FK_API void fk_registry_destroy(fk_registry *registry);

/* Generating --------------------------------------------------------------------------------- */

typedef enum fk_scalar { FK_FLOAT, FK_INT, FK_UINT, FK_BOOL } fk_scalar;

/* A uniform. With only a name it is one float. */
typedef struct fk_parameter {
    const char *name;
    fk_scalar scalar;
    int rows;         /* The components of a vector, or of a matrix's column. [1] */
    int columns;      /* [1] */
    int array_length; /* 0 if it is no array. */
} fk_parameter;

typedef enum fk_passes {
    FK_PASSES_DEFAULT,
    FK_PASSES_MINIMAL,   /* Only what the target needs: @inline and @unroll are ignored. */
    FK_PASSES_INLINE_ALL /* As if every function were marked @inline. */
} fk_passes;

/* A kernel, apart from its tensors. */
typedef struct fk_source {
    const char *text;
    size_t size;      /* [up to the first NUL] */
    const char *name; /* For messages and relative includes. ["kernel"] */
    fk_preprocess preprocess;
    const fk_parameter *parameters; /* Besides those that the text declares. */
    size_t parameter_count;
    bool built_ins_only; /* It does not see the libraries that were added to the registry. */
    bool unchecked;      /* As the desc's `unchecked`, for the operations of this text alone. */
    const struct fk_phase_ *phase_;
} fk_source;

/* A kernel that is linked into another's shader, so that its result needs no texture and no draw.
 * It has one output, whose shape must broadcast to that of the last kernel, and it does not work
 * on texels. The reflection lists its inputs and parameters first, as "stage.A". */
typedef struct fk_stage {
    const char *name;
    fk_source source;
    const fk_binding *inputs;
    size_t input_count;
    fk_shape shape; /* [the kernel's @shape, or its inputs' broadcast shape] */
} fk_stage;

typedef struct fk_generate_desc {
    fk_source source;
    /* Without one, the built-in routines are loaded for this call, which takes several times as
     * long as the generation itself. */
    const fk_registry *registry;
    const fk_binding *inputs;
    size_t input_count;
    const fk_stage *stages; /* Computed before the kernel, in order, for each element. */
    size_t stage_count;
    /* Holds for every output. Without a shape, the kernel's @shape applies, or else the inputs'
     * broadcast shape. The dtype comes from the kernel; FK_INT32 here insists on it. */
    fk_spec output;
    /* Instead of `output`: one spec for each output of the kernel, in order. They must agree in
     * shape, layout and size. */
    const fk_spec *outputs;
    size_t output_count;
    fk_target target;
    fk_limits limits;
    fk_passes passes;
    bool safe;   /* Defined results where GLSL has none. */
    bool check;  /* Makes the shader for fk_shader_check, which reports faults and no results. */
    bool minify; /* Short names outside the interface, and no byte that a driver does not need. */
    /* Sizes reach the shader in a uniform, so that its text is the same for most shapes of these
     * ranks and layouts. Generate it for each shape all the same: that gives the values, and shows
     * whether a program that you have will do. Such a shader is slower if it works on indices. */
    bool uniform_sizes;
    /* No fault is looked for, no index is clamped, and arithmetic is as the driver has it. */
    bool unchecked;
    /* The most that one element may take, up to 2^23; a loop that goes beyond it is ended, which is
     * a fault. A shader that would be slow to compile is refused too. [no limit] */
    int max_operations;
} fk_generate_desc;

typedef struct fk_shader_input {
    const char *name;
    const char *uniform; /* The sampler's name in the shader; NULL if it is never read. */
    fk_spec spec;        /* Resolved. Sample it nearest, clamped to the edge, with no mipmaps. */
} fk_shader_input;

typedef struct fk_shader_output {
    const char *name; /* "out" for a lone output. */
    fk_spec spec;     /* Resolved. */
    int draw;         /* Which draw writes it, */
    int attachment;   /* and to which colour attachment. */
} fk_shader_output;

/* A struct is listed member by member, as "light.power" or "lights[1].power". */
typedef struct fk_shader_parameter {
    fk_parameter parameter; /* With rows and columns filled in. */
    const char *uniform;    /* Its name in the shader; NULL if it is never read. */
    /* Its numbers unless others are set; NULL if it has none. A runtime of your own sets these
     * too, since the shader's text does not hold them. */
    const double *defaults;
} fk_shader_parameter;

/* All that a runtime needs. For each draw: attach that draw's outputs, set the viewport to their
 * size, and draw the strip (-1,-1) (1,-1) (-1,1) (1,1) from `attribute`. Read-only. */
typedef struct fk_shader {
    fk_target target;
    const char *vertex;
    const char *fragment;
    const char *attribute;         /* A vec2. */
    const fk_shader_input *inputs; /* Those that are tensors, in order. */
    size_t input_count;
    const fk_shader_output *outputs;
    size_t output_count;
    const fk_shader_parameter *parameters;
    size_t parameter_count;
    int draw_count;           /* Above 1 if the outputs outnumber the device's attachments. */
    const char *draw_uniform; /* An int to set to the draw's number; NULL if there is no need. */
    bool texel_level;         /* The kernel is tied to its layouts, so `auto` meant unpacked. */
    bool discards;            /* Some texels may keep what they held. */
    const char *size_uniform; /* An array of ivec4 to set to `sizes`; NULL if there is no need. */
    const int32_t *sizes;
    size_t size_count; /* Four for each ivec4. */
    /* A fault could not be ruled out. A runtime of your own finds it with fk_shader_check. */
    bool may_fault;
} fk_shader;

/* The result refers neither to the desc nor to the registry. */
FK_API fk_shader *fk_generate(const fk_generate_desc *desc, fk_error *error);

FK_API void fk_shader_destroy(fk_shader *shader);

/* Writes the shader and its reflection as JSON. As snprintf does, it stores at most `size` bytes,
 * NUL included, and returns the length of the whole. */
FK_API size_t fk_shader_json(const fk_shader *shader, char *buffer, size_t size);

/* Sets `error` to FK_ERROR_COMPILE from a driver's log for the shader of `desc`, at the place in
 * the kernel or library that the rejected line came from. */
FK_API void fk_shader_explain(const fk_generate_desc *desc, const char *log, fk_error *error);

/* Finds a kernel's first fault, as FK_ERROR_CHECK; true if there is none. `shader` was generated
 * from `desc`, with `check` set. `draw` sets the draw uniform to `number`, draws into an RGBA8
 * texture of the outputs' width and height, cleared to zero, and returns its pixels, which must
 * last until it is called again. If it cannot, it sets the error and returns NULL. */
FK_API bool fk_shader_check(const fk_generate_desc *desc, const fk_shader *shader,
                            const uint8_t *(*draw)(int number, void *user, fk_error *error),
                            void *user, fk_error *error);

#ifdef __cplusplus
}
#endif

#endif
