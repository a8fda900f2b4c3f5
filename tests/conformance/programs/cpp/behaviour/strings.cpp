void run() {
    std::string a("a"), b{"b"};
    std::string text = "<" + a + R"(|)" + b + ">";
    out(text);
    text += "!";
    out(text.c_str());
}
