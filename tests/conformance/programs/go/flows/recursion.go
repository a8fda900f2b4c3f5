package main

func rotate(a, b string, n int) string {
	if n == 0 {
		return a
	}
	return rotate(b, a, n-1)
}

func run(n int) {
	sink(rotate("fixed", source(), n)) // flow
	sink(rotate("fixed", "fixed", n))  // safe
}
