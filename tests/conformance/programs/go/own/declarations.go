package main

const (
	first = iota * 10
	second
	_
	fourth
)

var left, right = pair()

func pair() (int, string) { return 1, "r" }

func doubled(skip bool) (result int) {
	if !skip {
		defer func() { result *= 2 }()
	}
	return 4
}

func identity[T any](value T) T { return value }

func run() {
	out(first, second, fourth, left, right) // trace: 0 10 30 1 r
	out(doubled(false), doubled(true))      // trace: 8 4
	a, b := pair()
	read := func() int { return a }
	a, c := 5, 'A'
	out(read(), b, c) // trace: 5 r 65
	if a := 6; a > 9 {
		out("wrong")
	} else if a := a + 1; a > 6 {
		out(a) // trace: 7
	}
	half := 7.0
	out(a, half/2, int(half/2), identity[int](2)) // trace: 5 3.5 3 2
}
