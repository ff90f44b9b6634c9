//0002002040
uniform Settings { mat2 turn; int steps[2]; } settings;
void process(int idx[RANK], out float U, out float V) {
    vec2 turned = settings.turn * vec2(A(idx), settings.steps[1]);
    U = turned.x;
    V = turned.y;
}
