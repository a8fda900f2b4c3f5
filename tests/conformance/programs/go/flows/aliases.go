package main

type Box struct{ value string }

func run() {
	var a Box
	other := a
	b := &a
	b.value = source()
	sink(a.value)     // flow
	sink(other.value) // safe
}
