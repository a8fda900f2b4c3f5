package main

func note(value int) int {
	out(value)
	return value
}

func subtract(a, b int) int { return a - b }

func factorial(n int) int {
	if n <= 1 {
		return 1
	}
	return n * factorial(n-1)
}

func run() {
	out(subtract(note(1), note(2)))
	out(factorial(5))
}
