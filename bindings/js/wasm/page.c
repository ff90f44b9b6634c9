/* Contexts that JavaScript has made, in place of the library's context_webgl.c; and images. */
#include "page.h"

#include "doubt.h"
#include "gl/context/webgl.h"
#include "gl/texels.h"
#include "runtime/tensor.h"
#include "tensor.h"

enum { GL_UNPACK_COLORSPACE_CONVERSION_WEBGL = 0x9243, GL_BROWSER_DEFAULT_WEBGL = 0x9244 };

/* Contexts ----------------------------------------------------------------------------------- */

/* JavaScript also closes those that are the page's, so this only marks one as not. */
static void keep(Context *context)
{
    (void)context;
}

bool fk_context_open(Context *context, const fk_device_desc *desc, fk_error *error)
{
    (void)error;
    context->load = fk_webgl_load;
    context->webgl.own = fk_page_current();
    context->destroy = desc->context == FK_CONTEXT_HOST ? NULL : keep;
    return true;
}

void fk_context_close(Context *context)
{
    fk_page_close((int)context->webgl.own);
}

bool fk_context_enter(Context *context, fk_error *error)
{
    return fk_page_enter((int)context->webgl.own) ||
           fk_error_set(error, FK_ERROR_CONTEXT_LOST,
                        "the WebGL context is lost; create a new device");
}

void fk_context_leave(Context *context)
{
    (void)context;
}

OPERATION(device_go_remote, OBJECT_DEVICE)
{
    (void)call;
    static const RemoteDriver browser = {fk_page_is_lost, fk_page_give_error,
                                         fk_page_texture_version};
    self->device->gpu.driver.remote = &browser;
    self->device->gpu.driver.defers_errors = true;
}

/* Images ------------------------------------------------------------------------------------- */

OPERATION(image_create, OBJECT_DEVICE)
{
    fk_tensor_desc desc = {fk_option_shape(call, "shape"), .layout = FK_LAYOUT_IMAGE,
                           .storage = FK_STORAGE_UNORM8};
    fk_tensor *tensor =
        fk_call_is_ready(call) ? fk_tensor_create(self->device, &desc, &call->error) : NULL;
    /* A kernel that needs another layout gets a copy. */
    if (tensor)
        tensor->flexible = tensor->is_settled = true;
    fk_give_object(call, "tensor", fk_tensor_object(call, self, tensor, FK_TYPE_FLOAT32));
}

OPERATION(image_write, OBJECT_TENSOR)
{
    fk_tensor *tensor = self->handle;
    Gpu *gpu = &self->device->gpu;
    Texture *texture = &tensor->texture;
    if (tensor->spec.layout != FK_LAYOUT_IMAGE || tensor->spec.storage != FK_STORAGE_UNORM8 ||
        texture->hosts || self->is_read_only)
        FAIL(call, FK_ERROR_ARGUMENT, "only a tensor that was made from an image can take another");
    if (!fk_call_is_ready(call) || !fk_gpu_enter(gpu, &call->error))
        return;
    if (!texture->channels || fk_texture_set_channels(gpu, texture, 0, false, &call->error)) {
        fk_texture_bind(&gpu->state, texture, 0);
        fk_state_neutralise(&gpu->state, FOR_UPLOADING);
        fk_state_set(&gpu->state,
                     &(GlSetting){SET_PIXEL_STORE, GL_UNPACK_COLORSPACE_CONVERSION_WEBGL,
                                  .ints = {GL_BROWSER_DEFAULT_WEBGL}});
        fk_page_upload_image();
        fk_forget_doubt(self);
        gpu->stats.bytes_uploaded += fk_texture_size(texture);
    }
    fk_gpu_leave(gpu);
}
