// The last step of batch, instance and layer normalisation.
float process() {
    float y = X() - Centre();
#ifdef T_Offset
    y -= Offset();
#endif
    y *= Factor();
#ifdef T_Scale
    y *= Scale();
#endif
#ifdef T_B
    y += B();
#endif
    return y;
}
