// alpha * A + B, with negative results cut off. Any rank; the inputs broadcast as in NumPy.
uniform float alpha;

float process()
{
    return max(alpha * A() + B(), 0.0);
}
