// The activation functions of recurrent layers. The planner defines F(x), G(x) and H(x), as many as
// the layer has, from ACTIVATED and the including kernel's `direction`.
@include "math.glsl"

uniform float alphas[ACTIVATIONS], betas[ACTIVATIONS];

#define ACTIVATED(function, number, x) function(x, alphas[number], betas[number])

#ifdef CLIPS
uniform float bound;
float clipped(float x) { return x < -bound ? -bound : x > bound ? bound : x; }
#else
#define clipped(x) (x)
#endif

float Affine(float x, float alpha, float beta) { return alpha * x + beta; }
float Elu(float x, float alpha, float beta) { return x < 0.0 ? alpha * expm1(x) : x; }
float LeakyRelu(float x, float alpha, float beta) { return x < 0.0 ? alpha * x : x; }
float Relu(float x, float alpha, float beta) { return maximum(x, 0.0); }
float Sigmoid(float x, float alpha, float beta) { return is_nan(x) ? x : 1.0 / (1.0 + exp(-x)); }
float Softsign(float x, float alpha, float beta) { return x / (1.0 + abs(x)); }
float ThresholdedRelu(float x, float alpha, float beta) { return x < alpha ? 0.0 : x; }

float HardSigmoid(float x, float alpha, float beta) {
    return minimum(maximum(alpha * x + beta, 0.0), 1.0);
}
float Softplus(float x, float alpha, float beta) {
    return maximum(x, 0.0) + log1p(exponential(-abs(x)));
}
float Tanh(float x, float alpha, float beta) {
    float shrunk = expm1(-2.0 * abs(x));
    return signed_like(x, -shrunk / (2.0 + shrunk));
}
float ScaledTanh(float x, float alpha, float beta) { return alpha * Tanh(beta * x, 0.0, 0.0); }
