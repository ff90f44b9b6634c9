@reduce(add) float process() { return A(); }
