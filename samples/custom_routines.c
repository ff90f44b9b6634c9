/* Adding routines: a library in GLSL, and a provider in C that supplies an input's accessor.
 * The accessor presents a symmetric matrix of which only the lower triangle is filled in. */
#include <stdio.h>
#include <string.h>

#include <fragkit/runtime.h>

static const char library[] = "float square(float x) { return x * x; }\n"
                              "float never_called(float x) { return -x; }\n";

/* The sum of the squares of each row. */
static const char source[] = "@shape(dim_S(0))\n"
                             "float process(int idx[1]) {\n"
                             "  float sum = 0.0;\n"
                             "  for (int j = 0; j < dim_S(1); j++) sum += square(S(idx[0], j));\n"
                             "  return sum;\n"
                             "}\n";

/* A routine named after an input becomes its accessor, and reads the texture as NAME_stored. */
static bool provide_symmetric(const fk_request *request, fk_text *text, void *user)
{
    const char *name = user;
    if (strcmp(request->name, name) == 0)
        fk_text_printf(text, "float %s(int i, int j) { return %s_stored(max(i, j), min(i, j)); }",
                       name, name);
    return true;
}

int main(void)
{
    const float triangle[3][3] = {{1}, {2, 3}, {4, 5, 6}};
    float sums[3];

    fk_error error = {0};
    fk_registry *registry = fk_registry_create(NULL, &error);
    fk_registry_add(registry, &(fk_library_desc){.name = "square.glsl", .source = library}, &error);
    fk_registry_add(registry, &(fk_library_desc){.provide = provide_symmetric, .user = "S"},
                    &error);

    fk_device *device = fk_device_create(NULL, &error);
    fk_tensor *s = fk_tensor_create(
        device, &(fk_tensor_desc){.shape = FK_SHAPE(3, 3), .data = triangle}, &error);
    fk_kernel *kernel = fk_kernel_create(
        device, &(fk_kernel_desc){.source = source, .inputs = FK_NAMES("S"), .registry = registry},
        &error);
    fk_tensor *y = fk_kernel_run(kernel, &(fk_run_desc){.inputs = FK_TENSORS(s)}, &error);

    if (fk_tensor_read(y, sums, sizeof sums, &error))
        printf("%g %g %g\n", sums[0], sums[1], sums[2]);
    else
        fprintf(stderr, "%s\n", error.message);

    fk_tensor_destroy(y);
    fk_kernel_destroy(kernel);
    fk_tensor_destroy(s);
    fk_device_destroy(device);
    fk_registry_destroy(registry);
    return error.status != FK_OK;
}
