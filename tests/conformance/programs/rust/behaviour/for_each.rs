fn run() {
    let items = vec![1, 2];
    for a in &items {
        for &b in items.iter() {
            out(*a * 10 + b);
        }
    }
}
