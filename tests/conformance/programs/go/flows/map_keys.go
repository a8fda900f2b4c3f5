package main

func run() {
	table := map[string]string{"a": "fixed"}
	table["b"] = source()
	sink(table["a"]) // safe
	sink(table["b"]) // flow
}
