def out(*values):
    print(*values, sep="\n")


