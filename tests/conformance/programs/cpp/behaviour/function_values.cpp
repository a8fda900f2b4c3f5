int twice(int n) { return n * 2; }

int successor(int n) { return n + 1; }

int apply(int (*function)(int), int value) { return (*function)(value); }

void run() {
    int (*chosen)(int) = successor;
    out(apply(twice, 4));
    out(chosen(4));
}
