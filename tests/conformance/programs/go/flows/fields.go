package main

type Box struct{ left, right string }

func run() {
	box := Box{left: source(), right: "fixed"}
	sink(box.left)  // flow
	sink(box.right) // safe
}
