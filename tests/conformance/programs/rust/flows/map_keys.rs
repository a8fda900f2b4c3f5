use std::collections::HashMap;

fn run() {
    let mut table = HashMap::new();
    table.insert("a", "fixed");
    table.insert("b", source());
    sink(table["a"]); // safe
    sink(table.get("b").unwrap()); // flow
}
