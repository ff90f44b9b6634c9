// The output and the texels of inputs, one value each.

void setFragColor(float value) { fk_fragment = encode(value); }

float getColorAsFloat(vec4 texel) { return decode(texel); }
