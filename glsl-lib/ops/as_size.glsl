// A number that follows from the shapes. Like their sizes, it is a uniform in a shared program.
#define AS_SIZE(number) ((number) + 0 * dim_out(0))

// As a call, it is not folded, and a shared program needs no uniform of floats.
float inverse_of(int size) { return 1.0 / float(size); }

// Exact below 2^20, and far quicker than dividing by an int that is no constant.
int small_quotient(int number, float inverse) { return int((float(number) + 0.5) * inverse); }
