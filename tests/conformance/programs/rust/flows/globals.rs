static mut KEPT: &str = "";
static mut OTHER: &str = "";

unsafe fn remember() {
    KEPT = source();
    OTHER = "fixed";
}

unsafe fn run() {
    remember();
    sink(KEPT); // flow
    sink(OTHER); // safe
}
