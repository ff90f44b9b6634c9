#include "passes/prove/message.h"

#include <stdio.h>

#include "base/text.h"
#include "layout/format.h"
#include "layout/layout.h"

int fk_fault_value_count(const FaultSite *site)
{
    switch (site->kind) {
    case FAULT_TENSOR_INDEX: return site->input->spec.shape.rank;
    case FAULT_TEXEL: return 4;          /* where, and the size of the texture */
    case FAULT_ARRAY_INDEX: return 2;    /* the index, and whether it is unsigned */
    case FAULT_OPERATOR_INDEX: return 3; /* the index, the least and the most */
    case FAULT_AXIS:
    case FAULT_LOOP: return 1; /* the axis, or safe mode's budget if that is what is spent */
    default: return 0;
    }
}

static void describe_subject(Module *module, const FaultSite *site, FaultText *text)
{
    Job *job = module->job;
    if (site->kind == FAULT_TENSOR_INDEX) {
        text->subject = site->input->name;
        text->bounds = fk_format_string(job, "%s", fk_shape_text(site->input->spec.shape).text);
    } else if (site->kind == FAULT_AXIS) {
        text->subject = site->size->name->text;
        text->bounds = fk_format_string(job, "%s", fk_shape_text(*site->size->sizes).text);
    } else if (site->kind == FAULT_ARRAY_INDEX) {
        text->bounds = fk_type_text(job, site->indexed);
    } else if (site->kind == FAULT_STORAGE) {
        Range held = fk_storage_range(site->storage);
        text->subject = fk_storage_name(site->storage);
        text->bounds = fk_storage_is_byte(site->storage)
                           ? fk_format_string(job, "outside %d to %d, the range", (int)held.low,
                                              (int)held.high)
                           : fk_format_string(job, "beyond %d, the most", (int)held.high);
    } else if (site->kind == FAULT_LOOP) {
        int limit = module->limits.loop_iterations;
        text->subject = site->is_some_loop ? "a" : "the";
        text->bounds = limit ? fk_format_string(job, "'s limit of %d iterations", limit) : "";
    } else if (site->kind == FAULT_WORK) {
        text->bounds = fk_format_string(job, "%d", module->max_operations);
    }
}

FaultText fk_describe_site(Module *module, const FaultSite *site)
{
    Job *job = module->job;
    FaultText text = {.kind = site->kind,
                      .value_count = fk_fault_value_count(site),
                      .position_title = module->position_title};
    describe_subject(module, site, &text);

    /* A line of an operator's kernel would mean nothing to the user. */
    const char *label = module->labels && site->stage >= 0 ? module->labels[site->stage] : NULL;
    Position position = fk_locate(job, site->at);
    if (label || !position.source) {
        text.before = label ? fk_format_string(job, "%s: ", label) : NULL;
        return text;
    }
    fk_error *excerpt = NEW(job, fk_error);
    fk_show_position(&(Job){.error = excerpt, .sources = job->sources}, position);
    text.file = position.source->name;
    text.line = position.line;
    text.column = position.column;
    text.before = fk_format_string(job, "%s:%d:%d: error: ", text.file, text.line, text.column);
    text.after = excerpt->message;
    return text;
}

static void put_fault(const FaultText *text, const int32_t *values, fk_error *error)
{
    switch (text->kind) {
    case FAULT_TENSOR_INDEX:
        fk_error_append(error, "%s(", text->subject);
        for (int axis = 0; axis < text->value_count; axis++)
            fk_error_append(error, "%s%d", axis ? ", " : "", (int)values[axis]);
        fk_error_append(error, ") is outside %s", text->bounds);
        break;
    case FAULT_TEXEL:
        fk_error_append(error, "texel (%d, %d) is outside a texture of %dx%d", (int)values[0],
                        (int)values[1], (int)values[2], (int)values[3]);
        break;
    case FAULT_ARRAY_INDEX:
        fk_error_append(error, "index %lld is outside %s",
                        values[1] ? (long long)(uint32_t)values[0] : values[0], text->bounds);
        break;
    case FAULT_AXIS:
        fk_error_append(error, "%s: there is no axis %d in the shape %s", text->subject,
                        (int)values[0], text->bounds);
        break;
    case FAULT_LOOP:
        if (values[0] > 0)
            fk_error_append(error, "the loop was stopped by safe mode's budget of %d iterations",
                            (int)values[0]);
        else
            fk_error_append(error, "%s loop was cut short by the driver%s", text->subject,
                            text->bounds);
        break;
    case FAULT_WORK:
        fk_error_append(error, "the loop was stopped by the limit of %s operations for one element",
                        text->bounds);
        break;
    case FAULT_OPERATOR_INDEX:
        fk_error_append(error, "index %d is outside the range from %d to %d", (int)values[0],
                        (int)values[1], (int)values[2]);
        break;
    case FAULT_STORAGE:
        fk_error_append(error, "a result is %s that storage %s holds", text->bounds, text->subject);
        break;
    case FAULT_INT64:
        fk_error_append(error, "an int64 result does not fit in the 32 bits of the device");
        break;
    case FAULT_FLOAT64:
        fk_error_append(error,
                        "a float64 result is beyond the range of float32, in which it is computed");
        break;
    default: fk_error_append(error, "integer division by zero");
    }
}

bool fk_report_fault(const FaultText *text, const int32_t *values, fk_shape position,
                     fk_error *error)
{
    if (!error || fk_has_failed(error))
        return false;
    *error = (fk_error){.status = FK_ERROR_CHECK, .line = text->line, .column = text->column};
    snprintf(error->file, sizeof error->file, "%s", text->file ? text->file : "");
    fk_error_append(error, "%s", text->before ? text->before : "");
    put_fault(text, values, error);
    if (text->position_title)
        fk_error_append(error, ", computing %s %s", text->position_title,
                        fk_shape_text(position).text);
    fk_error_append(error, "%s", text->after ? text->after : "");
    return false;
}
