// Paints two people, for those who have no photograph at hand.
float oval(vec2 at, vec2 centre, vec2 radii) {
    return 1.0 - smoothstep(0.9, 1.1, length((at - centre) / radii));
}

// The face is about 2 high, and y goes down.
vec3 person(vec3 colour, vec2 at, vec3 skin, vec3 hair, vec3 shirt) {
    vec2 side = vec2(abs(at.x), at.y);
    colour = mix(colour, hair, oval(at, vec2(0.0, -0.2), vec2(0.92, 1.05)));
    colour = mix(colour, shirt, oval(at, vec2(0.0, 2.3), vec2(1.7, 1.15)));
    colour = mix(colour, 0.75 * skin, oval(at, vec2(0.0, 1.0), vec2(0.38, 0.5)));
    vec3 lit = skin * (1.0 - 0.3 * dot(at, at) * abs(at.x) - 0.06 * at.x);
    lit *= 1.0 - 0.2 * exp(-25.0 * dot(side - vec2(0.3, -0.12), side - vec2(0.3, -0.12)));
    lit *= 1.0 - 0.25 * exp(-dot(at - vec2(0.06, 0.27), vec2(60.0, 90.0) * (at - vec2(0.06, 0.27))));
    colour = mix(colour, lit, oval(at, vec2(0.0, 0.1), vec2(0.72, 0.92)));
    colour = mix(colour, hair, oval(at, vec2(0.1, -0.8), vec2(0.68, 0.3)));
    colour = mix(colour, hair, oval(side, vec2(0.31, -0.27), vec2(0.18, 0.035)));
    colour = mix(colour, vec3(0.9), oval(side, vec2(0.3, -0.1), vec2(0.14, 0.06)));
    colour = mix(colour, vec3(0.12, 0.08, 0.05), oval(side, vec2(0.3, -0.1), vec2(0.065)));
    colour = mix(colour, 0.45 * skin, oval(side, vec2(0.07, 0.29), vec2(0.04, 0.025)));
    return mix(colour, vec3(0.6, 0.25, 0.25), oval(at, vec2(0.0, 0.58 - 0.7 * at.x * at.x), vec2(0.25, 0.06)));
}

@shape(200, 360, 3)
vec3 process(int idx[2]) {
    vec2 at = vec2(idx[1], idx[0]);
    vec3 colour = mix(vec3(0.55, 0.7, 0.85), vec3(0.85, 0.87, 0.8), at.y / 200.0);
    colour = person(colour, (at - vec2(105, 85)) / 52.0, vec3(0.93, 0.74, 0.62), vec3(0.35, 0.2, 0.1), vec3(0.2, 0.35, 0.5));
    return person(colour, (at - vec2(260, 100)) / 44.0, vec3(0.62, 0.42, 0.3), vec3(0.08, 0.07, 0.07), vec3(0.7, 0.25, 0.2));
}
