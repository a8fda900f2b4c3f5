package main

func run() {
	a, b := "fixed", "fixed"
	defer func() {
		recover()
		sink(a) // flow
		sink(b) // safe
	}()
	a = source()
	risky()
	a = "fixed"
}
