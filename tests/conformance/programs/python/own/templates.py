def run():
    name, n = "x", 3
    out(f"{{{name}}}\x41{n}")  # trace: {x}A3
    out(f"{n=}", rf"\d{name}")  # trace: n=3 \dx
    out("%s=%d%%" % (name, n), "%(k)s!" % {"k": name}, "<%s>" % name)  # trace: x=3% x! <x>
    out("{}-{k}".format(name, k=n), "{1}{0}{{".format(name, n))  # trace: x-3 3x{
    out("a" "b" f"{name}", "\N{DIGIT ONE}\u0032\63")  # trace: abx 123
    out("%s" % name + "y" + name)  # trace: xyx
    out(len("""a
b"""), "c\
d")  # trace: 3 cd
