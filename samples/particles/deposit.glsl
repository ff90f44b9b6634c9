// Counts the grains in each cell of a grid. Grains is [N, 2]: positions from 0 to 1.
const int SIDE = 200;

@scatter(add, SIDE, SIDE)
float process(int idx[1], out int at[2])
{
    ivec2 cell = ivec2(Grains() * float(SIDE)) % SIDE;
    at[0] = cell[0];
    at[1] = cell[1];
    return 1.0;
}
