void run() {
    std::map<std::string, int> table{{"a", 1}, {"b", 2}};
    table["b"] = 5;
    std::string key = "c";
    table[key] = 3;
    out(table["a"]);
    out(table["b"]);
    out(table["c"]);
    if (!table.contains("d"))
        out("missing");
}
