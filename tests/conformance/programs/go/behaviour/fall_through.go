package main

func describe(n int) {
	switch n {
	case 1:
		out("one")
		fallthrough
	case 2:
		out("two")
	default:
		out("other")
		fallthrough
	case 3:
		out("three")
	}
}

func run() {
	describe(1)
	describe(2)
	describe(9)
	describe(3)
}
