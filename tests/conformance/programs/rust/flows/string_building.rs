fn run() {
    let (a, b) = (source(), "fixed");
    sink("<".to_owned() + &a + ">"); // flow
    sink(format!("<{a}>")); // flow
    sink(format!("<{}>", a)); // flow
    sink(format!("<{b}>")); // safe
    let mut text = String::new();
    write!(text, "<{a}>").unwrap();
    log!("{}", sink(text)); // flow
}
