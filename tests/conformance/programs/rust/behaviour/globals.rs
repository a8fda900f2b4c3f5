const STEP: i32 = 10;
static mut TOTAL: i32 = 0;

fn advance() {
    unsafe {
        TOTAL += STEP;
        out(TOTAL);
    }
}

fn hide() {
    const TOTAL: i32 = 5;
    out(TOTAL);
}

fn run() {
    advance();
    advance();
    hide();
    out(unsafe { TOTAL });
}
