fn run() {
    'outer: for i in 0..4 {
        for j in 0..3 {
            if i == 2 {
                break 'outer;
            }
            if j == 1 {
                continue 'outer;
            }
            out(i * 10 + j);
        }
    }
    out("end");
}
