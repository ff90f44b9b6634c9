// Replaces each value of the picture A by the share of its values that are no brighter.
@shape(dim_A(0), dim_A(1), dim_A(2))
float process() { return Totals(int(255.0 * A() + 0.5)) / Totals(255); }
