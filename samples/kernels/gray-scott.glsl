// One step of Gray-Scott reaction-diffusion, on a grid whose edges wrap around.
// U and V are [H, W]. With these rates, a seed grows into a maze.
uniform float feed = 0.037;
uniform float kill = 0.06;

const float DIFFUSION_U = 0.2;
const float DIFFUSION_V = 0.1;

#define LAPLACIAN(F, y, x) \
    (F##_wrap(y - 1, x) + F##_wrap(y + 1, x) + F##_wrap(y, x - 1) + F##_wrap(y, x + 1) - 4.0 * F())

void process(int idx[2], out float U2, out float V2)
{
    int y = idx[0], x = idx[1];
    float u = U(), v = V();
    float reaction = u * v * v;
    U2 = u + DIFFUSION_U * LAPLACIAN(U, y, x) - reaction + feed * (1.0 - u);
    V2 = v + DIFFUSION_V * LAPLACIAN(V, y, x) + reaction - (feed + kill) * v;
}
