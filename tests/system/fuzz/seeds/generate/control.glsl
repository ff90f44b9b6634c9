//2230000001
int halve(int n) { return n % 2 == 0 ? n / 2 : 3 * n + 1; }
int process() {
    int n = B(), steps = 0;
    do { n = halve(n); } while (++steps < 9 && n != 1);
    while (bool more = n > 4) n >>= 1;
    switch (n & 3) {
    case 0: steps ^= ~n;
    case 1: { steps -= int(A()); break; }
    default: return int(uint(n) << 2u | 0xFu);
    }
    return steps;
}
