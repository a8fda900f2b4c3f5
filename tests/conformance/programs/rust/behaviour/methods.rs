impl Counter {
    fn new(count: i32) -> Self {
        Self { count }
    }

    fn add(&mut self, amount: i32) {
        self.count += amount;
    }
}

struct Counter {
    count: i32,
}

fn run() {
    let (mut first, second) = (Counter::new(1), Counter::new(10));
    first.add(2);
    out(first.count);
    out(second.count);
}
