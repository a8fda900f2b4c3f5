package main

func work(fails bool) int {
	name := "outer"
	defer out(name)
	name = "inner"
	defer out(name)
	if fails {
		panic("boom")
	}
	return 1
}

func run() {
	defer func() {
		recover()
		out("caught")
	}()
	out(work(false))
	work(true)
}
