fn run() {
    let (a, b) = ("a", "b");
    let mut text = "<".to_string() + a + &format!("{}{b}{end}", "|", end = ">");
    out(&text);
    text.push_str("!");
    out(text);
}
