#include "library.h"

void run(void) {
    use("fixed", source());
    sink(fetch());         // flow
    sink(fixed(source())); // safe
}
