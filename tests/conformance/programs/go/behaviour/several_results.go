package main

func divide(a, b int) (int, int) { return a / b, a % b }

func run() {
	quotient, remainder := divide(17, 5)
	out(quotient, remainder)
}
