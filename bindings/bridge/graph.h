/* What the operations on operators, graphs and models share. */
#ifndef FK_BRIDGE_GRAPH_H
#define FK_BRIDGE_GRAPH_H

#include "call.h"

fk_graph_desc fk_read_graph_desc(fk_call *call);
fk_plan_desc fk_read_plan_desc(fk_call *call);

/* Of the option `outputs`, which is 1 if it is left out. */
size_t fk_read_output_count(fk_call *call);

/* Adds the call's operator, with a value for each of its [inputs]. Returns its outputs. */
fk_value **fk_add_operator(fk_call *call, fk_graph *graph, const char *type, fk_value **inputs,
                           size_t count);

/* Go around work that may be postponed, if the option `mayPostpone` is set. If it was, the
 * operation succeeds, and its one result is `postponed`. */
void fk_allow_postponing(fk_call *call, fk_device *device);
bool fk_was_postponed(fk_call *call, fk_device *device);

fk_value *fk_add_array(fk_call *call, fk_graph *graph, const fk_array *array);

/* Binds a new tensor to a result. */
fk_object *fk_bind_result(fk_call *call, fk_object *device, fk_graph *graph, fk_value *result);

/* An input of no numbers is. With some it has no type, which is an error. */
bool fk_is_left_out(fk_call *call, const Item *input);

#endif
