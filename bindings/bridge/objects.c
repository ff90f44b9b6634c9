/* Objects, and counting their holders. */
#include "doubt.h"

fk_object *fk_object_new(fk_call *call, ObjectKind kind, fk_object *parent, size_t size,
                         void (*destroy)(fk_object *object))
{
    fk_object *object =
        fk_has_failed(&call->error) ? NULL : fk_allocate_zeroed(NULL, 1, size, &call->error);
    if (object)
        *object = (fk_object){kind, 1, fk_object_hold(parent), destroy,
                              .device = parent ? parent->device : NULL};
    return object;
}

fk_object *fk_object_hold(fk_object *object)
{
    if (object)
        object->holders++;
    return object;
}

void fk_object_release(fk_object *object)
{
    while (object && !--object->holders) {
        fk_object *parent = object->parent;
        fk_forget_doubt(object);
        if (object->destroy)
            object->destroy(object);
        fk_release(NULL, object);
        object = parent;
    }
}

bool fk_object_check(fk_call *call, const fk_object *object, ObjectKind kind,
                     const fk_object *beside)
{
    static const char *const names[] = {"device", "tensor",           "read", "kernel",
                                        "graph",  "value of a graph", "model"};
    if (!object || object->kind != kind)
        return FAIL(call, FK_ERROR_ARGUMENT, "a %s is needed, but %s%s is given", names[kind],
                    object ? "a " : "none", object ? names[object->kind] : "");
    return !beside || object->device == beside->device ||
           FAIL(call, FK_ERROR_ARGUMENT, "the %s belongs to another device", names[kind]);
}

const char *fk_object_type(const fk_object *object)
{
    return fk_type_name(object->type);
}

int fk_object_rank(const fk_object *object)
{
    return object->dims.rank;
}

int fk_object_size(const fk_object *object, int axis)
{
    return object->dims.sizes[axis];
}
