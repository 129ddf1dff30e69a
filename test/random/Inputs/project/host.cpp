int counter;

extern "C" int scaled(int x) { return x * FACTOR; }
int negated(int x) { return -x; }
