void main() { result = vec4(1.0); }
