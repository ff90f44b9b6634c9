// The generator from C++.
#include <cstdio>
#include <cstring>

#include <fragkit/generate.h>

int main()
{
    fk_binding input = {};
    input.name = "A";
    input.spec.shape = FK_SHAPE(2, 3);

    fk_generate_desc desc = {};
    desc.source.text = "float process() { return A() * A(); }";
    desc.target = FK_TARGET_ES100;
    desc.inputs = &input;
    desc.input_count = 1;

    fk_error error = {};
    fk_shader *shader = fk_generate(&desc, &error);
    if (shader)
        std::printf("%.*s\n", int(std::strcspn(shader->fragment, "\n")), shader->fragment);
    else
        std::fprintf(stderr, "%s\n", error.message);
    fk_shader_destroy(shader);
    return error.status != FK_OK;
}
