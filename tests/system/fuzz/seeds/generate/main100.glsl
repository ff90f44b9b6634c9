//1000000000
#version 100
precision mediump float;
varying vec2 TexCoords;
uniform sampler2D A;
vec4 read(sampler2D image) { return texture2D(image, TexCoords); }
void main() {
    if (gl_FragCoord.x > 2.0) discard;
    gl_FragColor = read(A) + dFdx(TexCoords.x);
}
