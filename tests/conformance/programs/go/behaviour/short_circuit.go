package main

func check(name string, result bool) bool {
	out(name)
	return result
}

func run() {
	if check("a", false) && check("b", true) {
		out("wrong")
	}
	if !check("c", true) || check("d", true) {
		out("yes")
	}
	kept := check("e", true) && (check("f", false) || check("g", false))
	if !kept {
		out("no")
	}
}
