//3000000000
#version 300 es
precision highp float;
layout(location = 0) out highp vec4 color;
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) % textureSize(A, 0);
    color = texelFetch(A, at, 0) + textureLodOffset(B, vec2(at), 0.0, ivec2(1));
}
