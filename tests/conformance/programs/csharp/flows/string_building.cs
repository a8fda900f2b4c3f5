string a = source(), b = "fixed";
sink("<" + a + ">"); // flow
sink($"<{a,8}>"); // flow
sink($$"""<{{a}}>"""); // flow
sink(string.Format("<{0}>", a)); // flow
sink("<" + b + ">"); // safe
