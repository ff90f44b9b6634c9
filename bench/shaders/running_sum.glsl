@scan(add, 0) float process() { return A(); }
