var a = source();
var b = a;
var c = "fixed";
sink(b); // flow
sink(c); // safe
