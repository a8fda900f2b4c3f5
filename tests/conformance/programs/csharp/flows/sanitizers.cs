var a = source();
var b = clean(a);
sink(b); // safe
sink(a); // flow
