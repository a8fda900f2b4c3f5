package main

func total(numbers ...int) (result int) {
	for _, number := range numbers {
		result += number
	}
	return
}

func run() {
	out(total(), total(1, 2, 3), total([]int{4, 5}...))
}
