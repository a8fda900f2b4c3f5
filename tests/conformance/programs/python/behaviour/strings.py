def run():
    a, b = "a", "b"
    text = "<" + a + f"|{b}>"
    out(text)
    text += "!"
    out(text)
