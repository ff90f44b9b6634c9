#include "doubt.h"

static void take_out(Doubt *doubt)
{
    if (doubt->previous)
        doubt->previous->next = doubt->next;
    if (doubt->next)
        doubt->next->previous = doubt->previous;
    doubt->next = doubt->previous = NULL;
}

fk_object *fk_put_in_doubt(fk_object *object)
{
    if (!object)
        return NULL;
    Doubt *doubt = &object->doubt, *head = &object->parent->doubt;
    take_out(doubt);
    *doubt = (Doubt){head->next, head, ++head->run, doubt->is_spoiled};
    if (head->next)
        head->next->previous = doubt;
    head->next = doubt;
    return object;
}

void fk_forget_doubt(fk_object *object)
{
    take_out(&object->doubt);
    object->doubt.is_spoiled = false;
}

bool fk_check_unspoiled(fk_call *call, const fk_object *object)
{
    return !object->doubt.is_spoiled ||
           FAIL(call, FK_ERROR_CHECK,
                "a fault was reported after this result's run began, and may be that run's; "
                "run it again");
}

void fk_settle_doubts(const fk_call *call, fk_object *device, uint64_t last)
{
    bool has_fault = call->error.status == FK_ERROR_CHECK;
    if (fk_has_failed(&call->error) && !has_fault)
        return;
    for (Doubt *doubt = device->doubt.next, *next; doubt; doubt = next) {
        next = doubt->next;
        doubt->is_spoiled |= has_fault;
        if (has_fault || doubt->run <= last)
            take_out(doubt);
    }
}
