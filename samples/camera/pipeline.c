#include "camera/pipeline.h"

static const char *const sources[STAGE_COUNT] = {
    [RESIZE] = "float process(int idx[2]) {\n"
               "  vec2 scale = vec2(dim_A(0), dim_A(1)) / vec2(dim_out(0), dim_out(1));\n"
               "  vec4 colour = A_linear((vec2(idx[0], idx[1]) + 0.5) * scale - 0.5);\n"
               "  return dot(colour.rgb, vec3(0.299, 0.587, 0.114));\n"
               "}\n",
    [NORMALISE] = "uniform float mean, deviation;\n"
                  "float process() { return (A() - mean) / deviation; }\n",
    [BLUR] = "const float weights[5] = float[5](1.0, 4.0, 6.0, 4.0, 1.0);\n"
             "float process(int idx[2]) {\n"
             "  float sum = 0.0;\n"
             "  for (int i = 0; i < 5; i++)\n"
             "    for (int j = 0; j < 5; j++)\n"
             "      sum += weights[i] * weights[j] * A_clamp(idx[0] + i - 2, idx[1] + j - 2);\n"
             "  return sum / 256.0;\n"
             "}\n",
    [THRESHOLD] = "uniform float level;\n"
                  "vec4 process(int idx[2]) { return vec4(vec3(A() > level), 1.0); }\n",
};

static fk_tensor *wrap(fk_device *device, Picture picture, fk_error *error)
{
    const fk_tensor_desc desc = {.shape = FK_SHAPE(picture.height, picture.width, 4),
                                 .texture = picture.texture};
    return fk_tensor_create(device, &desc, error);
}

Pipeline pipeline_create(fk_device *device, Picture frame, Picture mask, fk_error *error)
{
    Pipeline pipeline;
    for (int i = 0; i < STAGE_COUNT; i++)
        pipeline.stages[i] = fk_kernel_create(
            device, &(fk_kernel_desc){.source = sources[i], .inputs = FK_NAMES("A")}, error);
    pipeline.tensors[0] = wrap(device, frame, error);
    for (int i = 1; i < STAGE_COUNT; i++)
        pipeline.tensors[i] = fk_tensor_create(
            device, &(fk_tensor_desc){.shape = FK_SHAPE(mask.height, mask.width)}, error);
    pipeline.tensors[STAGE_COUNT] = wrap(device, mask, error);
    return pipeline;
}

bool pipeline_run(const Pipeline *pipeline, float mean, float deviation, float level,
                  fk_error *error)
{
    bool ran = fk_kernel_set_float(pipeline->stages[NORMALISE], "mean", mean, error) &&
               fk_kernel_set_float(pipeline->stages[NORMALISE], "deviation", deviation, error) &&
               fk_kernel_set_float(pipeline->stages[THRESHOLD], "level", level, error);
    for (int i = 0; ran && i < STAGE_COUNT; i++)
        ran = fk_kernel_run_into(pipeline->stages[i],
                                 &(fk_run_desc){.inputs = FK_TENSORS(pipeline->tensors[i]),
                                                .outputs = FK_TENSORS(pipeline->tensors[i + 1])},
                                 error);
    return ran;
}

void pipeline_destroy(const Pipeline *pipeline)
{
    for (int i = 0; i < STAGE_COUNT; i++)
        fk_kernel_destroy(pipeline->stages[i]);
    for (int i = 0; i <= STAGE_COUNT; i++)
        fk_tensor_destroy(pipeline->tensors[i]);
}
