package main

func fill(target, other *string) {
	*target = source()
	*other = "fixed"
}

func run() {
	var a, b string
	fill(&a, &b)
	sink(a) // flow
	sink(b) // safe
}
