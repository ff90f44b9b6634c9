// The last step of batch, group, instance, layer and RMS normalisation.
float process() {
    float y = X();
#ifdef T_Centre
    y -= Centre();
#endif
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
