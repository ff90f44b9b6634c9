// Its name ends in _buf, so a build with NO_BUFFERS leaves it out.
#define RETURN_BEYOND(i, count) \
    if ((i) >= (count))         \
        return

__kernel void relu(__global float *values, int count)
{
    int i = get_global_id(0);
    RETURN_BEYOND(i, count);
#ifdef CEILING // the host may define it when it builds the program
    values[i] = clamp(values[i], 0.0f, CEILING);
#else
    values[i] = fmax(values[i], 0.0f);
#endif
}
