string Second(string a, string b) => b;

sink(Second("fixed", source())); // flow
sink(Second(source(), "fixed")); // safe
