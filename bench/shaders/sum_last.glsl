@reduce(add, 1) float process() { return A(); }
