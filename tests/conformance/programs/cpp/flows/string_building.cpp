void run() {
    std::string a = source(), b = "fixed";
    sink("<" + a + ">"); // flow
    sink("<" + b + ">"); // safe
    std::ostringstream text;
    text << "<" << a;
    sink(text.str()); // flow
}
