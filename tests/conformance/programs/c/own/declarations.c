#define PREFIX "a"
#define NAME PREFIX "b"
#define LETTER 'A'

enum colour { RED, GREEN = 5, BLUE };

struct point { int x, y; union { int z; }; };

#if 0
int next(void) { return -1; }
#else
int next(void) {
    static int count = 10;
    return ++count;
}
#endif

int old(a, b) int a, b; { return a - b; }

void run(void) {
    out(NAME);      // trace: ab
    out(LETTER);    // trace: 65
    out(BLUE);      // trace: 6
    out(next());    // trace: 11
    out(next());    // trace: 12
    out(old(3, 1)); // trace: 2
    struct point p = {.y = 2, {0}}, q, *r = &q;
    *r = (struct point){3, 4, .z = 5};
    out(p.y + q.x + q.z); // trace: 10
    int sparse[4] = {[2] = 7};
    out(sparse[2]); // trace: 7
}
