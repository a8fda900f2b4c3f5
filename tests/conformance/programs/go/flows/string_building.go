package main

func run() {
	a, b := source(), "fixed"
	sink("<" + a + ">") // flow
	sink(b + a)         // flow
	sink("<" + b + ">") // safe
}
