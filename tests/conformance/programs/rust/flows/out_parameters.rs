fn fill(target: &mut String, other: &mut String) {
    target.push_str(&source());
    *other = "fixed".to_string();
}

fn run() {
    let (mut a, mut b) = (String::new(), String::new());
    fill(&mut a, &mut b);
    sink(a); // flow
    sink(b); // safe
}
