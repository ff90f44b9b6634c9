// Gives a view a texture of its own, or moves a tensor to another layout.
T process() { return X(); }
