#include "glsl/tree/target.h"

#include <stddef.h>

/* clang-format off */
#define VERTEX_SHADER(version_line, in, out) \
    version_line \
    in " vec2 " POSITION_ATTRIBUTE ";\n" \
    out " vec2 TexCoords;\n" \
    "\n" \
    "void main() {\n" \
    "    TexCoords = " POSITION_ATTRIBUTE " * 0.5 + 0.5;\n" \
    "    gl_Position = vec4(" POSITION_ATTRIBUTE ", 0.0, 1.0);\n" \
    "}\n"
#define MINIFIED_VERTEX_SHADER(version_line, in, out) \
    version_line \
    in " vec2 " POSITION_ATTRIBUTE ";" \
    out " vec2 TexCoords;" \
    "void main(){" \
    "TexCoords=" POSITION_ATTRIBUTE "*.5+.5;" \
    "gl_Position=vec4(" POSITION_ATTRIBUTE ",0,1);" \
    "}\n"
/* clang-format on */

static const Target es100 = {
    .id = FK_TARGET_ES100,
    .title = "GLSL ES 1.00",
    .version_line = "#version 100\n",
    .varying = "varying",
    .texture = "texture2D",
    .derivatives_extension = "GL_OES_standard_derivatives",
    .draw_buffers_extension = "GL_EXT_draw_buffers",
    .external_extension = "GL_OES_EGL_image_external",
    .vertex_shader = VERTEX_SHADER("#version 100\n", "attribute", "varying"),
    .minified_vertex_shader = MINIFIED_VERTEX_SHADER("#version 100\n", "attribute", "varying"),
    .has_precision = true,
};

static const Target es300 = {
    .id = FK_TARGET_ES300,
    .title = "GLSL ES 3.00",
    .version_line = "#version 300 es\n",
    .varying = "in",
    .texture = "texture",
    .external_extension = "GL_OES_EGL_image_external_essl3",
    .vertex_shader = VERTEX_SHADER("#version 300 es\n", "in", "out"),
    .minified_vertex_shader = MINIFIED_VERTEX_SHADER("#version 300 es\n", "in", "out"),
    .declares_outputs = true,
    .has_precision = true,
    .has_es300_language = true,
    .has_packing = true,
    .has_free_loops = true,
};

static const Target gl330 = {
    .id = FK_TARGET_GL330,
    .title = "GLSL 3.30",
    .version_line = "#version 330 core\n",
    .varying = "in",
    .texture = "texture",
    .vertex_shader = VERTEX_SHADER("#version 330 core\n", "in", "out"),
    .minified_vertex_shader = MINIFIED_VERTEX_SHADER("#version 330 core\n", "in", "out"),
    .declares_outputs = true,
    .has_es300_language = true,
    .has_free_loops = true,
};

const Target *fk_target_row(fk_target target)
{
    switch (target) {
    case FK_TARGET_ES100: return &es100;
    case FK_TARGET_AUTO:
    case FK_TARGET_ES300: return &es300;
    case FK_TARGET_GL330: return &gl330;
    default: return NULL;
    }
}
