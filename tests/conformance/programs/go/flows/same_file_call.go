package main

func use(first, second string) {
	sink(first)  // safe
	sink(second) // flow
}

func run() {
	use("fixed", source())
}
