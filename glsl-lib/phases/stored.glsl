// The operands that an earlier phase has left in a tensor.
T process() { return X(); }
