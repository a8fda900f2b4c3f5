package main

func run(flag bool) {
	a, b := "fixed", "fixed"
	if flag {
		a = source()
	} else {
		b = a
	}
	sink(a) // flow
	sink(b) // safe
}
