// How many values lie at each level or below it.
@scan(add, 0)
float process() { return Counts(); }
