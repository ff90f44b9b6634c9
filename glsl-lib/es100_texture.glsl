// Coordinates for the texture lookups that ES 1.00 lacks. `size` is the texture's, in texels.

vec2 fk_texel_centre(ivec2 texel, vec2 size) { return (vec2(texel) + 0.5) / size; }

// The texel that nearest sampling picks.
ivec2 fk_texel_at(vec2 point, vec2 size) { return ivec2(floor(point * size)); }

vec2 fk_project(vec3 point) { return point.xy / point.z; }
vec2 fk_project(vec4 point) { return point.xy / point.w; }

// Without mipmaps, a level or a gradient matters only for what computing it does.
vec2 fk_ignoring(vec2 point, int level) { return point; }
vec2 fk_ignoring(vec2 point, float level) { return point; }
vec2 fk_ignoring(vec2 point, vec2 gradient) { return point; }
