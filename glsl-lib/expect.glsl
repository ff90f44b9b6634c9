// What an operator's kernel expects of its data. The guard pass takes each call out of the real
// shader, and makes it a fault site in the checker. Until then, the write keeps it from being pruned.

bool fk_expectations_hold = true;

void fk_expect_index(int index, int least, int most) {
    fk_expectations_hold = index >= least && index <= most;
}

void fk_expect_int32(bool fits) { fk_expectations_hold = fits; }

// `fits` is 1 or 0. The type of the argument is what tells the expectations apart.
void fk_expect_float32(float fits) { fk_expectations_hold = fits != 0.0; }

void fk_expect_divisor(int divisor) { fk_expectations_hold = divisor != 0; }
