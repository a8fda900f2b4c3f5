package main

func run() {
	a, b := "a", "b"
	text := "<" + a + `|` + b + ">"
	out(text)
	text += "!"
	out(text)
}
