#version 300 es
#extension GL_OES_standard_derivatives : enable
precision highp float;
#define W (x + 1.0) /* no parameters,
                       despite the brackets */
#define TWICE(v) \
    ((v) + (v))
out vec4 colour;

void main()
{
    float x = 2., a = .5, b = 1e-3;
#if defined(WIDE) && WIDE > 1
    if (a > b ^^ x < a) {
#else
    {
#endif
        colour = vec4(W, a - -b, a++ + ++b, TWICE (x));
    }
}
