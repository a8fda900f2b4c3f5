package main

var total int

func advance() {
	total += step
	out(total)
}

func hide() {
	total := 5
	out(total)
}

func run() {
	advance()
	advance()
	hide()
	out(total)
}

const step = 10
