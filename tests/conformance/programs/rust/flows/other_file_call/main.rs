mod library;

use library::use_both;

fn run() {
    use_both("fixed", &source());
    sink(library::fetch().unwrap()); // flow
    sink(crate::library::fixed(source())); // safe
}
