/* samples/models/hues.onnx, which gives a softmax of each colour to the base 8. */
#include <stdio.h>

#include <fragkit/onnx.h>

#include "expect.h"

CHECK(a_model_runs_from_memory)
{
    char file[1024];
    FILE *stream = fopen("hues.onnx", "rb");
    fk_model_desc desc = {.data = file, .size = fread(file, 1, sizeof file, stream)};
    fclose(stream);

    fk_error error = {0};
    fk_device *device = create_device(webgl, &error);
    fk_model *model = fk_model_load(device, &desc, &error);
    const float colours[] = {1, 0, 0, 0, 0, 1}, wanted[] = {0.8f, 0.1f, 0.1f, 0.1f, 0.1f, 0.8f};
    for (int rows = 1; rows <= 2; rows++) {
        fk_array given = {.shape = {(int[]){rows, 3}, 2},
                          .data = colours,
                          .size = rows * sizeof colours / 2},
                 odds;
        fk_model_set(model, NULL, &given, &error);
        fk_model_run(model, &error);
        if (fk_model_get(model, NULL, &odds, &error))
            EXPECT_NEAR(odds.data, wanted, (size_t)rows * 3, 1e-4);
        EXPECT_STATUS(&error, FK_OK);
    }
    fk_model_destroy(model);
    fk_device_destroy(device);
}
