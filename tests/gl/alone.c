/* src/gl by itself. This program is linked from the objects of src/gl, src/layout and src/base and
 * no others, so it builds only while they know nothing of the compiler. */
#include <stdio.h>

#include "gl/draw.h"
#include "gl/probe.h"
#include "gl/transfer.h"

enum { SKIPPED = 77, WIDTH = 3, HEIGHT = 2 };

static const char fragment[] =
    "#version 100\n"
    "precision highp float;\n"
    "void main() { gl_FragColor = vec4(floor(gl_FragCoord.xy), 0.0, 1.0) / 5.0; }\n";

static bool draw_positions(Gpu *gpu, float pixels[HEIGHT][WIDTH][4], fk_error *error)
{
    fk_spec spec = {FK_SHAPE(HEIGHT, WIDTH, 4), .storage = FK_STORAGE_UNORM8};
    Texture texture = {0}, *target = &texture;
    GlProgram *program = fk_program_acquire(&gpu->programs, fragment, error);
    bool is_ready = program && fk_program_wait(&gpu->programs, program, error) &&
                    fk_profile_resolve(&gpu->profile, &spec, error) &&
                    fk_texture_create(&gpu->pool, &texture, &spec, error);
    if (is_ready)
        fk_program_use(&gpu->programs, program);
    Draw draw = {.program = program, .targets = &target, .target_count = 1};
    bool is_drawn = is_ready && fk_draw(gpu, &draw, NULL, true, error) &&
                    fk_read_elements(gpu, &texture, &spec, pixels, error);
    fk_texture_destroy(&gpu->pool, &texture);
    fk_program_release(program);
    return is_drawn;
}

static bool is_fifths(float value, int fifths)
{
    return (int)(value * 255 + 0.5f) == 51 * fifths;
}

int main(void)
{
    static Gpu gpu;
    fk_error error = {0};
    float pixels[HEIGHT][WIDTH][4];
    bool is_open = fk_gpu_open(&gpu, &(fk_device_desc){.target = FK_TARGET_ES100}, &error);
    bool is_right = is_open && fk_gpu_enter(&gpu, &error) && fk_probe_device(&gpu, &error) &&
                    draw_positions(&gpu, pixels, &error);
    fk_gpu_leave(&gpu);
    fk_gpu_close(&gpu);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            is_right = is_right && is_fifths(pixels[y][x][0], x) && is_fifths(pixels[y][x][1], y);
    if (!is_right)
        puts(error.status ? error.message : "the pixels are wrong");
    return is_right ? 0 : is_open ? 1 : SKIPPED;
}
