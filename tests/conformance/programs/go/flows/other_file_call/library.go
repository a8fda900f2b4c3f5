package main

func use(first, second string) {
	sink(first)  // safe
	sink(second) // flow
}

func fetch() string { return source() }

func fixed(value string) string { return "fixed" }
