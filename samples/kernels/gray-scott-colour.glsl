// A Gray-Scott field V as an RGB picture: coloured by height, and lit from the top left.
@shape(dim_V(0), dim_V(1), 3)
vec3 process(int idx[2])
{
    int y = idx[0], x = idx[1];
    float height = V();
    float slope = V_wrap(y + 1, x + 1) - V_wrap(y - 1, x - 1);
    vec3 colour = mix(vec3(0.03, 0.07, 0.16), vec3(0.05, 0.5, 0.55), smoothstep(0.02, 0.2, height));
    colour = mix(colour, vec3(1.0, 0.82, 0.5), smoothstep(0.2, 0.36, height));
    return colour * (1.0 + 1.5 * slope);
}
