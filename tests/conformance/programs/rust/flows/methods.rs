struct Slot {
    value: String,
}

impl Slot {
    fn new() -> Self {
        Slot { value: String::new() }
    }

    fn put(&mut self, value: String) {
        self.value = value;
    }

    fn get(&self) -> &str {
        &self.value
    }
}

fn run() {
    let (mut a, mut b) = (Slot::new(), Slot::new());
    a.put(source());
    b.put("fixed".into());
    sink(a.get()); // flow
    sink(b.get()); // safe
}
