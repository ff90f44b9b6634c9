/* The runtime: a GL context, tensors in textures, and kernels that run on them.
 *
 * A device, with its tensors and kernels, is used by one thread at a time. Destroy tensors and
 * kernels before their device. Every destroy function accepts NULL. */
#ifndef FRAGKIT_RUNTIME_H
#define FRAGKIT_RUNTIME_H

#include "generate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fk_device fk_device;
typedef struct fk_tensor fk_tensor;
typedef struct fk_kernel fk_kernel;

/* Devices ------------------------------------------------------------------------------------ */

typedef enum fk_context {
    FK_CONTEXT_HEADLESS, /* A context of our own through EGL; needs no display. */
    FK_CONTEXT_HOST,     /* The context that is current on this thread. */
    FK_CONTEXT_GLFW      /* A context of our own, in a hidden GLFW window. */
} fk_context;

typedef void (*fk_gl_function)(void);

/* Where compiled programs outlive the process, if the driver has program binaries. The first of the
 * three ways that is given counts. An entry that is missing, stale or damaged only costs a compile.
 * The driver runs what an entry holds, so use no storage that others may write to. */
typedef struct fk_cache_desc {
    /* Storage of your own; either may be NULL. A name is 16 hexadecimal digits. `load` returns the
     * entry's size, or 0 if there is none, and copies it if it fits. `store` replaces any entry of
     * that name. They run inside the device's calls, and must call neither fragkit nor GL. */
    size_t (*load)(const char *name, void *entry, size_t capacity, void *user);
    void (*store)(const char *name, const void *entry, size_t size, void *user);
    void *user; /* Must outlive the device. */
    /* A folder, which processes may share. It is made if it can be, and may be read-only. */
    const char *folder;
    /* The folder that FRAGKIT_CACHE names, or none if that is "off"; else the user's own. */
    bool in_user_folder;
    size_t folder_bytes; /* The most that the entries in either folder take. [64 MiB] */
} fk_cache_desc;

typedef struct fk_device_desc {
    fk_context context;
    /* For FK_CONTEXT_HOST: eglGetProcAddress, glfwGetProcAddress or the like. */
    fk_gl_function (*load)(const char *name);
    bool host_manages_state; /* Do not save and restore the host's GL state around each call. */
    int adapter;             /* Which EGL device, counted from 1. [the first that works] */
    fk_target target;        /* The language of the shaders, which also decides the context. */
    fk_limits limits;        /* Lowers what the device reports; never raises it. */
    const fk_allocator *allocator;
    size_t pool_bytes; /* The most to keep in textures for reuse; 1 keeps none. [64 MiB] */
    /* The most output elements in one draw; a larger run is split, against GPU watchdogs. SIZE_MAX
     * splits none. [on a GPU, from the kernel's cost and the device's speed] */
    size_t draw_budget;
    fk_cache_desc cache; /* [none] */
} fk_device_desc;

typedef struct fk_device_info {
    const char *vendor, *renderer, *version;
    bool software; /* The driver runs on the CPU. */
    fk_target target;
    fk_storage storage; /* What `auto` means for floats, found by a probe that draws and reads. */
    bool half_floats;   /* FK_STORAGE_F16 works. */
    bool nan;           /* NaN survives arithmetic. */
    bool external_textures;
    fk_limits limits;
    bool program_binaries; /* Without them, `cache` is not used. */
} fk_device_info;

/* The device's own probes are left out, and so are the host's textures. */
typedef struct fk_device_stats {
    /* Totals since the device was made. */
    size_t generations, compiles, draws, textures_created, bytes_uploaded, bytes_read;
    size_t texture_bytes;      /* In use by tensors and graphs. */
    size_t pooled_bytes;       /* In textures that are kept for reuse. */
    size_t peak_texture_bytes; /* The most that those two together have been. */
    /* Totals of the program cache. A hit is not among the compiles. A rejection is an entry that
     * was damaged, or that did not work. */
    size_t cache_hits, cache_rejections, cache_stores;
} fk_device_stats;

/* `desc` may be NULL. */
FK_API fk_device *fk_device_create(const fk_device_desc *desc, fk_error *error);
FK_API void fk_device_destroy(fk_device *device);

/* The strings last as long as the device. */
FK_API bool fk_device_get_info(fk_device *device, fk_device_info *info, fk_error *error);
FK_API fk_device_stats fk_device_get_stats(const fk_device *device);

/* Waits until every run so far is complete. Like a read, it fails if the driver dropped one, or
 * with FK_ERROR_CHECK if one had a fault since the last read or finish. */
FK_API bool fk_device_finish(fk_device *device, fk_error *error);

/* Tensors ------------------------------------------------------------------------------------ */

typedef struct fk_tensor_desc {
    fk_shape shape;
    fk_dtype dtype;
    const void *data; /* Row-major elements. [zeros] */
    fk_layout layout;
    fk_storage storage;
    int width, height;
    fk_format format;
    const void *texels; /* Instead of `data`: the texture's own contents, in `format`. */
    size_t texels_size; /* In bytes; must be exactly that of the texture. */
    /* Instead of either: a texture of the host's, used in place and never deleted by us. */
    unsigned texture;
    bool external; /* `texture` is a GL_TEXTURE_EXTERNAL_OES. */
} fk_tensor_desc;

FK_API fk_tensor *fk_tensor_create(fk_device *device, const fk_tensor_desc *desc, fk_error *error);
FK_API void fk_tensor_destroy(fk_tensor *tensor);

/* Resolved, and valid as long as the tensor. NULL for NULL. A layout that was left to us may
 * change once, when a kernel needs that, and an internal one changes in fk_tensor_texture. */
FK_API const fk_spec *fk_tensor_spec(const fk_tensor *tensor);

/* The GL name of the texture, for the host to sample or to draw to; 0 for NULL. From this call on,
 * neither the name nor fk_tensor_spec changes. A tensor in an internal layout is first copied to
 * the layout `auto`, which needs the device's context; the result is 0 if that fails. */
FK_API unsigned fk_tensor_texture(fk_tensor *tensor);

/* Row-major elements; `size` is in bytes and must be exactly that of the tensor. */
FK_API bool fk_tensor_write(fk_tensor *tensor, const void *data, size_t size, fk_error *error);
FK_API bool fk_tensor_read(fk_tensor *tensor, void *data, size_t size, fk_error *error);

/* Kernels ------------------------------------------------------------------------------------ */

typedef struct fk_kernel_desc {
    const char *source;
    size_t source_size; /* [up to the first NUL] */
    const char *name;   /* For messages and relative includes. ["kernel"] */
    fk_names inputs;
    fk_preprocess preprocess;       /* Its `user` must outlive the kernel. */
    const fk_parameter *parameters; /* Besides those that the source declares. */
    size_t parameter_count;
    const fk_registry *registry; /* Must outlive the kernel. [the built-in routines] */
    fk_passes passes;
    bool safe;  /* Defined results where GLSL has none. */
    bool check; /* Look for faults before each run, and fail with the first. */
    /* No fault is looked for, no index is clamped, and arithmetic is as the driver has it. */
    bool unchecked;
    /* For a kernel that you do not trust to end: as in fk_generate_desc, and a run is drawn in
     * pieces that are short even if every element takes that many. [no limit] */
    int max_operations;
} fk_kernel_desc;

typedef struct fk_tensors {
    fk_tensor *const *items;
    size_t count;
} fk_tensors;

#define FK_TENSORS(...)                                          \
    (FK_STRUCT_(fk_tensors){FK_ARRAY_(fk_tensor *, __VA_ARGS__), \
                            FK_COUNT(fk_tensor *, __VA_ARGS__)})

/* A place in a tensor: an index for each axis, or one row-major offset. */
typedef struct fk_position {
    const int *indices;
    int count;
} fk_position;

#define FK_AT(...) \
    (FK_STRUCT_(fk_position){FK_ARRAY_(int, __VA_ARGS__), (int)FK_COUNT(int, __VA_ARGS__)})

typedef struct fk_run_desc {
    fk_tensors inputs;  /* In the order of the kernel's names. */
    fk_tensors outputs; /* Existing tensors to write into, one for each output. */
    /* Instead of `outputs`: what is asked of the new ones. Its shape is the one that `process`
     * ranges over, so that alone also goes with `at`, @reduce and @scatter. */
    fk_spec output;
    /* None, or one for each input: what the kernel sees of it. A zeroed one is no view. */
    const fk_view *views;
    size_t view_count;
    /* Writes only a part of `outputs`, which may then be inputs too. From indices on, the result
     * fills a box; from an offset on, consecutive elements. A new position compiles nothing. */
    fk_position at;
} fk_run_desc;

/* A kernel's types depend on its tensors, so faults in the source show at the first run. */
FK_API fk_kernel *fk_kernel_create(fk_device *device, const fk_kernel_desc *desc, fk_error *error);
FK_API void fk_kernel_destroy(fk_kernel *kernel);

/* A value holds for all later runs. A run fails on a name that the kernel does not declare, and
 * on a wrong type or count. Matrices go column by column. Ints also serve uint and bool; numbers
 * serve any type that can hold them. The run that reports an unknown name drops its value. */
FK_API bool fk_kernel_set_float(fk_kernel *kernel, const char *name, float value, fk_error *error);
FK_API bool fk_kernel_set_int(fk_kernel *kernel, const char *name, int32_t value, fk_error *error);
FK_API bool fk_kernel_set_floats(fk_kernel *kernel, const char *name, const float *values,
                                 size_t count, fk_error *error);
FK_API bool fk_kernel_set_ints(fk_kernel *kernel, const char *name, const int32_t *values,
                               size_t count, fk_error *error);
FK_API bool fk_kernel_set_numbers(fk_kernel *kernel, const char *name, const double *values,
                                  size_t count, fk_error *error);

/* Generates and compiles for a run, and writes nothing. The shader tells the outputs' names and
 * specs; it belongs to the kernel, and lasts until the kernel is next prepared or run. */
FK_API const fk_shader *fk_kernel_prepare(fk_kernel *kernel, const fk_run_desc *desc,
                                          fk_error *error);

/* Runs a kernel of one output into a new tensor, which the caller destroys. */
FK_API fk_tensor *fk_kernel_run(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error);

/* Runs a kernel into `count` new tensors, one for each output, which the caller destroys. */
FK_API bool fk_kernel_run_many(fk_kernel *kernel, const fk_run_desc *desc, fk_tensor **outputs,
                               size_t count, fk_error *error);

/* Runs a kernel into `desc->outputs`. Once it has run on tensors like these, nothing is
 * allocated, compiled or read back, unless a new value of a parameter leaves a fault to be ruled
 * out. An output that is also an input is an error. */
FK_API bool fk_kernel_run_into(fk_kernel *kernel, const fk_run_desc *desc, fk_error *error);

#ifdef __cplusplus
}
#endif

#endif
