#include "library.h"

void use(char *first, char *second) {
    sink(first);  // safe
    sink(second); // flow
}

char *fetch(void) { return source(); }

char *fixed(char *value) { return "fixed"; }
