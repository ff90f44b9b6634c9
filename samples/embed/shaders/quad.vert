#version 300 es
// A file with no VARIANTS block is one shader: quad_vert.
in vec2 corner;

void main()
{
    gl_Position = vec4(corner, 0.0, 1.0);
}
