package main

func run() {
	items := []int{1, 2}
	for _, a := range items {
		for i := range items {
			out(a*10 + items[i])
		}
	}
}
