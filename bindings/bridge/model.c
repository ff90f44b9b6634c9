/* Operations on models. Each run is given all of its inputs, and its outputs outlast the next. */
#include "onnx/model.h"

#include "doubt.h"
#include "graph.h"
#include "tensor.h"

typedef struct ModelOutput {
    fk_object object;
    Datum *datum;
} ModelOutput;

static void destroy_model(fk_object *object)
{
    fk_model_destroy(object->handle);
}

OPERATION(model_load, ANY_OBJECT)
{
    const Item *data = fk_argument(call, "", "data", ITEM_ARRAY);
    fk_model_desc desc = {.path = fk_option_text(call, "path"),
                          .data = data ? data->array.data : NULL,
                          .size = data ? data->array.size : 0,
                          .folder = fk_option_text(call, "folder"),
                          .graph = fk_read_graph_desc(call),
                          .plans = fk_option_int(call, "plans"),
                          .loop_steps = fk_option_int(call, "loopSteps")};
    if (data && !desc.size)
        FAIL(call, FK_ERROR_FILE, "the model is empty");
    fk_model_file *files = fk_call_memory(call, fk_count_in(call, "files"), sizeof *files);
    for (Item *item = NULL; files && (item = fk_next_in(call, "files", item));)
        files[desc.file_count++] = (fk_model_file){item->name, item->array.data, item->array.size};
    desc.files = desc.file_count ? files : NULL;
    if ((self && !fk_object_check(call, self, OBJECT_DEVICE, NULL)) || !fk_call_is_ready(call))
        return;
    fk_object *model = fk_object_new(call, OBJECT_MODEL, self, sizeof *model, destroy_model);
    if (model)
        model->handle = fk_model_load(model->device, &desc, &call->error);
    fk_give_object(call, "model", model);
}

static void give_port(fk_call *call, const char *kind, const fk_model_port *port)
{
    fk_give_text(call, kind, port->name);
    fk_give_text(call, "type", port->type_name);
    if (port->shape.dims)
        fk_give_number(call, "rank", port->shape.rank);
    for (int axis = 0; port->shape.dims && axis < port->shape.rank; axis++) {
        if (port->shape.dims[axis] < 0 && port->size_names[axis])
            fk_give_text(call, "size", port->size_names[axis]);
        else
            fk_give_number(call, "size", port->shape.dims[axis]);
    }
}

OPERATION(model_describe, OBJECT_MODEL)
{
    const fk_model_port *port;
    for (size_t i = 0; (port = fk_model_input(self->handle, i)); i++)
        give_port(call, port->has_default ? "default" : "input", port);
    for (size_t i = 0; (port = fk_model_output(self->handle, i)); i++)
        give_port(call, "output", port);
    fk_names unsupported = fk_model_unsupported(self->handle);
    for (size_t i = 0; i < unsupported.count; i++)
        fk_give_text(call, "unsupported", unsupported.items[i]);
}

/* Running ------------------------------------------------------------------------------------ */

/* A number serves for an input of any type that holds it. */
static void set_number(fk_call *call, fk_model *model, const Item *item)
{
    const fk_model_port *port;
    for (size_t i = 0; (port = fk_model_input(model, i)) && strcmp(port->name, item->name) != 0;)
        i++;
    double number = item->count == 1 ? item->numbers[0] : 0;
    bool is_whole = number >= -0x1p63 && number < 0x1p63 && number == (double)(int64_t)number;
    int64_t integer = is_whole ? (int64_t)number : 0;
    bool as_integer = port && is_whole && fk_type_dtype(port->type) == FK_INT32;
    fk_array array = {as_integer ? FK_TYPE_INT64 : FK_TYPE_FLOAT64,
                      {(int[FK_MAX_RANK]){1, 1, 1, 1, 1, 1, 1, 1}, port ? port->shape.rank : 0},
                      as_integer ? (void *)&integer : (void *)&number,
                      sizeof number};
    if (item->count != 1)
        FAIL(call, FK_ERROR_ARGUMENT, "'%s' must be a tensor, an array or one number", item->name);
    fk_model_set(model, item->name, &array, &call->error);
}

static void set_inputs(fk_call *call, const fk_object *self)
{
    EACH_IN (call, item, "values") {
        if (item->kind == ITEM_ARRAY)
            fk_model_set(self->handle, item->name, &item->array, &call->error);
        else if (item->kind == ITEM_NUMBERS)
            set_number(call, self->handle, item);
        else if (fk_object_check(call, item->object, OBJECT_TENSOR, self))
            fk_model_set_tensor(self->handle, item->name, item->object->handle, &call->error);
    }
}

static void destroy_output(fk_object *object)
{
    fk_datum_release(((ModelOutput *)object)->datum);
}

static fk_object *output_object(fk_call *call, const fk_object *self, size_t index)
{
    fk_model *model = self->handle;
    fk_tensor *tensor =
        fk_model_get_tensor(model, fk_model_output(model, index)->name, &call->error);
    Datum *datum = model->results[index];
    fk_object *object =
        fk_object_new(call, OBJECT_TENSOR, self->parent, sizeof(ModelOutput), destroy_output);
    if (!object)
        return NULL;
    ((ModelOutput *)object)->datum = fk_datum_hold(datum);
    object->handle = tensor;
    object->type = datum->type;
    object->dims = datum->dims;
    object->is_read_only = true;
    return fk_put_in_doubt(object);
}

OPERATION(model_run, OBJECT_MODEL)
{
    const fk_model_port *port;
    const fk_model *model = self->handle;
    if (!model->session.place_count)
        set_inputs(call, self);
    fk_allow_postponing(call, self->device);
    fk_count_in(call, "values");
    bool ran = fk_call_is_ready(call) && fk_model_run(self->handle, &call->error);
    if (fk_was_postponed(call, self->device)) {
        fk_put_in_doubt(self);
        return;
    }
    /* It may have read a value back, and so have heard of any run's fault. */
    if (!ran)
        fk_settle_doubts(call, self->parent, 0);
    ran = ran && fk_check_unspoiled(call, self);
    fk_forget_doubt(self);
    for (size_t i = 0; ran && (port = fk_model_output(model, i)); i++)
        fk_give_object(call, port->name, output_object(call, self, i));
    fk_model_forget_values(self->handle);
}

OPERATION(model_plan, OBJECT_MODEL)
{
    fk_plan_desc desc = fk_read_plan_desc(call);
    set_inputs(call, self);
    fk_call_is_ready(call);
    fk_give_text(call, "plan", fk_model_plan(self->handle, &desc, &call->error));
    fk_model_forget_values(self->handle);
}
