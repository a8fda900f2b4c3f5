pub fn use_both(first: &str, second: &str) {
    sink(first); // safe
    sink(second); // flow
}

pub fn fetch() -> Option<String> {
    Some(source())
}

pub fn fixed(_value: String) -> &'static str {
    "fixed"
}
