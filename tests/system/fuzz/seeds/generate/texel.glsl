//0000202000
vec4 process(int idx[2]) {
    ivec2 at = getOutputCoords();
    return getA(at.x, at.y) + getAAtOutCoords() + vec4(indicesToOffset_A(idx));
}
