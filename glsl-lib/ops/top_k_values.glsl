T process(int idx[3]) { return X(idx[0], clamp(Places(), 0, dim_X(1) - 1), idx[2]); }
