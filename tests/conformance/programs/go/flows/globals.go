package main

var kept, other string

func remember() {
	kept = source()
	other = "fixed"
}

func run() {
	remember()
	sink(kept)  // flow
	sink(other) // safe
}
