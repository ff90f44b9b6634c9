/* Runs a model from memory: sample-first-model < models/hues.onnx */
#include <fragkit/onnx.h>
#include <stdio.h>

int main(void)
{
    static char file[1 << 24];
    fk_model_desc desc = {.data = file, .size = fread(file, 1, sizeof file, stdin)};
    fk_array red = {FK_TYPE_FLOAT32, FK_SHAPE(1, 3), (float[]){1, 0, 0}, 3 * sizeof(float)}, odds;
    fk_error error = {0};
    fk_device *device = fk_device_create(NULL, &error);
    fk_model *model = fk_model_load(device, &desc, &error);
    fk_model_set(model, "colours", &red, &error);
    fk_model_run(model, &error);
    if (fk_model_get(model, "odds", &odds, &error))
        printf("red: %.2f\n", *(const float *)odds.data);
    fk_model_destroy(model);
    fk_device_destroy(device);
    return error.status && fprintf(stderr, "%s\n", error.message);
}
