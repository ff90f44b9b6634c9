// A choice, not a blend: a NaN or an infinity on the other side must not get in.
T process() { return CONDITION() != 0 ? X() : Y(); }
