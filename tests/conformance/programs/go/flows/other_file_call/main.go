package main

func run() {
	use("fixed", source())
	sink(fetch())         // flow
	sink(fixed(source())) // safe
}
