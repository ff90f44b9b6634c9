// How many values of the picture A lie at each of 256 levels. The channels are counted together.
@scatter(add, 256)
float process(out int at[1])
{
    at[0] = int(255.0 * A() + 0.5);
    return 1.0;
}
