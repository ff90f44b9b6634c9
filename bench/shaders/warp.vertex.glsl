const mat3 HOMOGRAPHY = mat3(0.95, -0.04, 4e-5, 0.05, 0.97, -3e-5, -20.0, 30.0, 1.0);
in vec2 corner;
out vec3 from;
void main() {
    vec3 pixel = HOMOGRAPHY * vec3((corner * SIZE - 0.5).yx, 1.0);
    from = vec3((pixel.yx + 0.5 * pixel.z) / SIZE, pixel.z);
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
