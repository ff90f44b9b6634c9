#include "graph/run/shelf.h"

#include "gl/transfer.h"
#include "layout/layout.h"

/* A constant's elements, in the form that the host has them in. */
typedef struct HostForm {
    fk_type type;
    const void *bytes;
    size_t count;
} HostForm;

static HostForm form_of(const fk_value *constant)
{
    size_t count = fk_dims_count(&constant->view.dims);
    return constant->stored ? (HostForm){constant->declared, constant->stored, count}
                            : (HostForm){fk_host_type(constant), constant->data, count};
}

bool fk_upload_constant(Gpu *gpu, const fk_value *constant, Texture *texture, const fk_spec *spec,
                        fk_error *error)
{
    HostForm form = form_of(constant);
    if (form.type == FK_TYPE_FLOAT32)
        return fk_upload_elements(gpu, texture, spec, form.bytes, error);
    void *elements = fk_allocate_zeroed(&gpu->allocator, form.count, sizeof(int32_t), error);
    bool uploaded = elements &&
                    fk_convert_elements(form.type, form.bytes, fk_tensor_type(form.type), elements,
                                        form.count, error) &&
                    fk_upload_elements(gpu, texture, spec, elements, error);
    fk_release(&gpu->allocator, elements);
    return uploaded;
}

/* The shelf ---------------------------------------------------------------------------------- */

/* One to one, and each bit of the word reaches all of the result's. */
static uint64_t mixed(uint64_t word)
{
    for (int round = 0; round < 2; round++)
        word = (word ^ word >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return word ^ word >> 32;
}

static uint64_t digest_of(HostForm form)
{
    size_t size = form.count * fk_type_size(form.type);
    uint64_t digest = mixed((uint64_t)form.type + 1);
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const char *)form.bytes + at,
               size - at < sizeof word ? size - at : sizeof word);
        digest = mixed(digest ^ word);
    }
    return digest;
}

static Shelved **bucket_of(Shelf *shelf, uint64_t digest)
{
    return &shelf->buckets[digest % SHELF_BUCKETS];
}

/* The one that lies so, or else any that can be copied to lie so; NULL if there is none. */
static Shelved *find(Shelf *shelf, uint64_t digest, const fk_spec *spec)
{
    Shelved *found = NULL;
    for (Shelved *shelved = *bucket_of(shelf, digest); shelved; shelved = shelved->next) {
        if (shelved->digest != digest || !fk_shape_equal(shelved->spec.shape, spec->shape))
            continue;
        if (fk_spec_equal(&shelved->spec, spec))
            return shelved;
        if (shelved->spec.storage == spec->storage)
            found = shelved;
    }
    return found;
}

static void destroy(Shelved *shelved)
{
    Gpu *gpu = &shelved->shelf->device->gpu;
    fk_texture_destroy(&gpu->pool, &shelved->texture);
    fk_release(&gpu->allocator, shelved);
}

static bool fill(Shelved *shelved, Shelved *other, const fk_value *constant, fk_error *error)
{
    fk_device *device = shelved->shelf->device;
    if (!fk_texture_create(&device->gpu.pool, &shelved->texture, &shelved->spec, error))
        return false;
    return other ? fk_copy_in_passing(&device->copier, &other->spec, &other->texture,
                                      &shelved->spec, &shelved->texture, error)
                 : fk_upload_constant(&device->gpu, constant, &shelved->texture, &shelved->spec,
                                      error);
}

Shelved *fk_shelf_borrow(Shelf *shelf, const fk_value *constant, const fk_spec *spec,
                         fk_error *error)
{
    uint64_t digest = digest_of(form_of(constant));
    Shelved *found = find(shelf, digest, spec);
    if (found && fk_spec_equal(&found->spec, spec)) {
        found->borrowers++;
        return found;
    }

    Shelved *added = fk_allocate_zeroed(&shelf->device->gpu.allocator, 1, sizeof *added, error);
    if (!added)
        return NULL;
    *added = (Shelved){shelf,
                       *bucket_of(shelf, digest),
                       digest,
                       constant->view.dims,
                       *spec,
                       .borrowers = 1,
                       .is_weight = constant->stored && !found};
    added->spec.shape = fk_dims_shape(&added->dims);
    if (fill(added, found, constant, error))
        return *bucket_of(shelf, digest) = added;
    destroy(added);
    return NULL;
}

void fk_shelf_return(Shelved *shelved)
{
    if (!shelved || --shelved->borrowers || shelved->is_weight)
        return;
    Shelved **link = bucket_of(shelved->shelf, shelved->digest);
    while (*link != shelved)
        link = &(*link)->next;
    *link = shelved->next;
    destroy(shelved);
}

void fk_shelf_empty(Shelf *shelf)
{
    for (size_t i = 0; i < SHELF_BUCKETS; i++) {
        for (Shelved *shelved; (shelved = shelf->buckets[i]);) {
            shelf->buckets[i] = shelved->next;
            destroy(shelved);
        }
    }
}
