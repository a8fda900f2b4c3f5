package main

func swap(a, b string) (string, string) { return b, a }

func run() {
	a, b := swap("fixed", source())
	sink(a) // flow
	sink(b) // safe
	a, b = swap(source(), "fixed")
	sink(a) // safe
	sink(b) // flow
}
