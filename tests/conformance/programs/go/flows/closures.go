package main

func run() {
	a, b, c := source(), "fixed", "fixed"
	inner := func() {
		sink(a) // flow
		sink(b) // safe
		c = a
	}
	inner()
	sink(c) // flow
}
