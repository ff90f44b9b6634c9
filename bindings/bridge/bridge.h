/* The library as another language calls it. It holds all that the JavaScript and Python packages
 * would otherwise each have to know: descs, the names of enums, and what must outlive what.
 *
 * Only numbers, strings and pointers cross it. A caller adds named arguments to a call, performs
 * one operation, and reads the results:
 *
 *     fk_call_add_object(call, "values", "A", tensor);
 *     fk_call_add_number(call, "values", "k", 2);
 *     if (fk_bridge_kernel_run(call, kernel) == 1)
 *         result = fk_call_object(call, 0);
 *
 * A call, and a device with all that is on it, is used by one thread at a time. It is no public
 * API: each package is built with its own copy. */
#ifndef FK_BRIDGE_BRIDGE_H
#define FK_BRIDGE_BRIDGE_H

#include <fragkit/base.h>

/* Objects ------------------------------------------------------------------------------------ */

/* A device, a tensor, a kernel, a read, a graph, a value of one, or a model. Each keeps alive what
 * it needs, so they may be released in any order. */
typedef struct fk_object fk_object;

FK_API void fk_object_release(fk_object *object);

/* Of a tensor or a value. The type is as fk_type_name has it. */
FK_API const char *fk_object_type(const fk_object *object);
FK_API int fk_object_rank(const fk_object *object);
FK_API int fk_object_size(const fk_object *object, int axis);

/* Arguments ---------------------------------------------------------------------------------- */

typedef struct fk_call fk_call;

FK_API fk_call *fk_call_create(void);
FK_API void fk_call_destroy(fk_call *call);

/* Each belongs to a group, which is "" for options. A bool is a number, and a shape is numbers. All
 * is copied but an array's data, which is row-major and must last until the operation returns. A
 * failure here is that of the operation. */
FK_API void fk_call_add_number(fk_call *call, const char *group, const char *name, double number);
FK_API void fk_call_add_numbers(fk_call *call, const char *group, const char *name,
                                const double *numbers, size_t count);
FK_API void fk_call_add_text(fk_call *call, const char *group, const char *name, const char *text,
                             size_t size);
FK_API void fk_call_add_object(fk_call *call, const char *group, const char *name,
                               fk_object *object);
FK_API void fk_call_add_array(fk_call *call, const char *group, const char *name, const char *type,
                              const int *dims, int rank, void *data);

/* Drops the arguments, for a caller that will not perform the operation after all. */
FK_API void fk_call_clear(fk_call *call);

/* Results ------------------------------------------------------------------------------------ */

/* They last until the next operation. An object is the caller's to release once it has asked for
 * it, and is else dropped with the results. The object and the text are NULL for a number. */
FK_API const char *fk_call_name(const fk_call *call, int index);
FK_API fk_object *fk_call_object(fk_call *call, int index);
FK_API const char *fk_call_text(const fk_call *call, int index);
FK_API double fk_call_number(const fk_call *call, int index);

/* Operations --------------------------------------------------------------------------------- */

/* Each takes the arguments, and returns the number of its results. After a failure that number is
 * negated, and they are `status`, such as "check" or "context-lost", `message`, `file`, `line` and
 * `column`. An argument that the operation does not take is an error.
 *
 * Below, options stand alone and groups in brackets; an arrow leads to the results. */
#define FK_OPERATION(name) FK_API int fk_bridge_##name(fk_call *call, fk_object *self)

/* Of no object. source, name, safe, check, unchecked, maxOperations, [includePaths], [defines],
 * [files], as for a kernel; shape, layout, storage, target, renderer, minify, uniformSizes;
 * [inputs] with a shape for each, and its [dtypes], [layouts] and [storages] -> the reflection's
 * JSON */
FK_OPERATION(generate);

/* Of no object. target, adapter, renderer, isHosts, hostManagesState, drawBudget, and the limits
 * textureSize and loopIterations; outside a browser cacheFolder and cacheInUserFolder -> device */
FK_OPERATION(device_create);
FK_OPERATION(device_describe); /* -> its info, by name */
FK_OPERATION(device_count);    /* -> its statistics, by name */
FK_OPERATION(device_finish);

/* Of a device. data (an array of any type, by the rules of .npy files), or pixels (of uint8), or
 * shape and dtype, perhaps with texture; layout, storage -> tensor */
FK_OPERATION(tensor_create);
FK_OPERATION(tensor_write);    /* data or pixels */
FK_OPERATION(tensor_read);     /* data (of the tensor's own type, or one that holds it) or pixels */
FK_OPERATION(tensor_describe); /* -> layout, storage, format, width, height */
FK_OPERATION(tensor_texture);  /* -> the GL name */
FK_OPERATION(tensor_show);     /* framebuffer, x, y, width, height */

FK_OPERATION(read_begin);  /* Of a tensor. asPixels -> read */
FK_OPERATION(read_poll);   /* -> whether it has arrived */
FK_OPERATION(read_finish); /* as tensor_read */

/* Of a device. source, name, safe, check, unchecked, maxOperations, [includePaths]; [defines];
 * [files] with the text of each include, in place of all others -> kernel */
FK_OPERATION(kernel_create);

/* [values]: a tensor or an array for each input, and numbers for each uniform. No value outlasts
 * the run. shape, layout, storage -> a tensor for each output, by name. Or with [into], a tensor
 * for each output in order, and perhaps at -> nothing */
FK_OPERATION(kernel_run);
FK_OPERATION(kernel_prepare); /* as kernel_run -> the reflection's JSON */

/* The rest needs the operators, so a page loads it apart. ------------------------------------ */

/* Of a device. type, opset, outputs (their number), unchecked; [inputs] in order, each a tensor, an
 * array, or no numbers to leave one out; [attributes] -> tensors */
FK_OPERATION(op_run);

/* Of a device. layout, storage, ioLayout, noFusion, unchecked -> graph */
FK_OPERATION(graph_create);
FK_OPERATION(graph_input);    /* name, shape, dtype -> value */
FK_OPERATION(graph_constant); /* data -> value */
FK_OPERATION(graph_op);       /* as op_run, with values for tensors -> values */
/* kernel, shape, outputs (their number); [values] as for kernel_run, with values for tensors ->
 * values */
FK_OPERATION(graph_kernel);
FK_OPERATION(graph_model);  /* model; [values] by the names of its inputs -> values, by name */
FK_OPERATION(graph_output); /* [values], by the names that they are to have */
FK_OPERATION(graph_plan);   /* shaders, timed -> text */

/* With the option mayPostpone, this and model_run may give only `postponed`, and are then to be
 * performed again: after others have had a "turn", or once the "device" has caught up. */
FK_OPERATION(graph_prepare);

/* [values]: a tensor or an array for each input, and numbers for any uniforms that are to differ
 * from those that graph_kernel was given -> a new tensor for each output, by name */
FK_OPERATION(graph_run);

/* Of a device, or of no object to only look. path, or data (of uint8); folder, [files] (of uint8),
 * plans, loopSteps, and a graph's options -> model */
FK_OPERATION(model_load);

/* -> for each port, `input`, `default` or `output` with its name, then `type`, and if it has a
 * shape `rank` and each `size`, which is a name or -1 if it is open; and then each `unsupported` */
FK_OPERATION(model_describe);

/* [values]: a tensor, an array or a number for each input -> a tensor for each output, by name.
 * To go on with a run that was postponed, no values need be given again. */
FK_OPERATION(model_run);
FK_OPERATION(model_plan); /* as model_run, and shaders, timed -> text */

#endif
