/* Operations on a device. */
#include "doubt.h"

static void destroy_device(fk_object *object)
{
    fk_device_destroy(object->device);
}

OPERATION(device_create, ANY_OBJECT)
{
    (void)self;
    fk_device_desc desc = {
        .context = fk_option_int(call, "isHosts") ? FK_CONTEXT_HOST : FK_CONTEXT_HEADLESS,
        .host_manages_state = fk_option_int(call, "hostManagesState"),
        .adapter = fk_option_int(call, "adapter"),
        .target = (fk_target)fk_argument_enum(call, "", "target", fk_name_target),
        .limits = {.texture_size = fk_option_int(call, "textureSize"),
                   .loop_iterations = fk_option_int(call, "loopIterations"),
                   .renderer = fk_option_text(call, "renderer")}};
    int draw_budget = fk_option_int(call, "drawBudget");
    if (draw_budget < 0)
        FAIL(call, FK_ERROR_ARGUMENT, "'drawBudget' is negative");
    desc.draw_budget = (size_t)draw_budget;
#ifndef __EMSCRIPTEN__ /* WebGL has no program binaries. */
    desc.cache.folder = fk_option_text(call, "cacheFolder");
    desc.cache.in_user_folder = fk_option_int(call, "cacheInUserFolder");
#endif
    if (!fk_call_is_ready(call))
        return;
    fk_object *object = fk_object_new(call, OBJECT_DEVICE, NULL, sizeof *object, destroy_device);
    if (object)
        object->device = fk_device_create(&desc, &call->error);
    fk_give_object(call, "device", object);
}

OPERATION(device_describe, OBJECT_DEVICE)
{
    fk_device_info info;
    if (!fk_call_is_ready(call) || !fk_device_get_info(self->device, &info, &call->error))
        return;
    fk_give_text(call, "vendor", info.vendor);
    fk_give_text(call, "renderer", info.renderer);
    fk_give_text(call, "version", info.version);
    fk_give_text(call, "target", fk_target_name(info.target));
    fk_give_text(call, "storage", fk_storage_name(info.storage));
    fk_give_number(call, "textureSize", info.limits.texture_size);
}

OPERATION(device_count, OBJECT_DEVICE)
{
    fk_device_stats stats = fk_device_get_stats(self->device);
    fk_give_number(call, "compiles", (double)stats.compiles);
    fk_give_number(call, "draws", (double)stats.draws);
    fk_give_number(call, "texturesCreated", (double)stats.textures_created);
    fk_give_number(call, "bytesUploaded", (double)stats.bytes_uploaded);
    fk_give_number(call, "bytesRead", (double)stats.bytes_read);
    fk_give_number(call, "textureBytes", (double)stats.texture_bytes);
    fk_give_number(call, "pooledBytes", (double)stats.pooled_bytes);
#ifndef __EMSCRIPTEN__
    fk_give_number(call, "cacheHits", (double)stats.cache_hits);
#endif
}

OPERATION(device_finish, OBJECT_DEVICE)
{
    if (fk_call_is_ready(call))
        fk_device_finish(self->device, &call->error);
    fk_settle_doubts(call, self, self->doubt.run);
}
