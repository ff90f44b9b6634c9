T process(int idx[RANK]) { return X_wrap(idx); }
