// The dye at the start: upright bands of colour.
vec3 process(int idx[2])
{
    float wave = cos(4.0 * 3.14159265 * float(idx[1]) / float(dim_out(1)));
    vec3 colour = mix(vec3(0.04, 0.06, 0.12), vec3(1.0, 0.6, 0.2), smoothstep(0.5, 0.6, wave));
    return mix(colour, vec3(0.1, 0.6, 0.75), smoothstep(0.5, 0.6, -wave));
}
