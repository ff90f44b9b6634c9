// Count [H, W] as sand on a dark plate.
@shape(dim_Count(0), dim_Count(1), 3)
vec3 process(int idx[2])
{
    return mix(vec3(1.0, 0.93, 0.75), vec3(0.04, 0.06, 0.12), exp(-Count() * vec3(0.2, 0.14, 0.1)));
}
