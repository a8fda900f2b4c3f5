#include <stdio.h>

#define out(value) printf(_Generic((value), char *: "%s\n", double: "%g\n", default: "%d\n"), value)

void run(void);

int main(void) { run(); }
