package main

func run() {
	for n := 1; n <= 4; n++ {
		switch n {
		case 1:
			out("one")
		default:
			out("other")
		case 2, 3:
			out("few")
			break
		}
	}
}
