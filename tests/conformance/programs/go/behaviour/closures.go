package main

func counter() func() int {
	count := 0
	return func() int {
		count++
		return count
	}
}

func run() {
	first, second := counter(), counter()
	out(first(), first(), second())
	late := 1
	read := func() func() int { return func() int { return late } }
	late = 7
	out(read()())
}
