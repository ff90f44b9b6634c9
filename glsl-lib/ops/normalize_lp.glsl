// LpNormalization. What has no length has no direction either, and becomes zero.
float process() { return Norm() == 0.0 ? 0.0 : X() / Norm(); }
