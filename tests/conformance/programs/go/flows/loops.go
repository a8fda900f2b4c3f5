package main

func run(count int) {
	a, b, c := "fixed", "fixed", "fixed"
	for i := 0; i < count; i++ {
		sink(b) // flow
		sink(c) // safe
		b = a
		a = source()
		c = a
		c = "fixed"
	}
}
