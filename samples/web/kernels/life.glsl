// Conway's Game of Life. Previous is the last result, and STEP counts from 0.
// Red is 1 in a live cell. A dead one fades, and so leaves a trail.
uniform int STEP;
uniform vec3 fading = vec3(0.5, 0.8, 0.93);

@shape(120, 180, 3)
vec3 process(int idx[2])
{
    if (STEP == 0)
        return vec3(random(idx[0], idx[1]) < 0.3);
    int near = 0; // live cells in the 3x3 block, this one included
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            near += int(Previous_wrap(idx[0] + y, idx[1] + x).r == 1.0);
    bool lives = near == 3 || (near == 4 && Previous().r == 1.0);
    return lives ? vec3(1.0) : min(fading, 0.99) * Previous();
}
