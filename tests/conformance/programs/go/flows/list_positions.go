package main

func run(i int) {
	items := []string{"fixed", source()}
	sink(items[0]) // safe
	sink(items[1]) // flow
	sink(items[i]) // flow
}
