package main

func run(flag bool) {
	a := "fixed"
	if flag {
		a = source()
		sink(a) // flow
		return
	}
	sink(a) // safe
}
