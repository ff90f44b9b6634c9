// A is the input picture, and A() its pixel here. Drop a picture of your own on the page.
uniform vec3 tint = vec3(1.0, 0.8, 0.6);
uniform float strength = 0.8;
uniform bool negative = false;

vec3 process(int idx[2])
{
    float grey = dot(A(), vec3(0.299, 0.587, 0.114));
    return mix(A(), tint * (negative ? 1.0 - grey : grey), strength);
}
