package main

func run() {
	for i := 0; i < 6; i++ {
		if i == 1 {
			continue
		}
		if i == 4 {
			break
		}
		out(i)
	}
	n := 3
	for n > 0 {
		out(n)
		n--
	}
}
