// What passes/lower/choices.c puts in the place of ?:.

#define CHOICE(T) T fk_choice(bool condition, T a, T b) { return condition ? a : b; }
#define CHOICES(Scalar, vector) CHOICE(Scalar) CHOICE(vector##2) CHOICE(vector##3) CHOICE(vector##4)
CHOICES(float, vec)
CHOICES(int, ivec)
CHOICES(uint, uvec)
CHOICES(bool, bvec)
