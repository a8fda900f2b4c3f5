package main

func run() {
	table := map[string]int{"a": 1, "b": 2}
	table["b"] = 5
	key := "c"
	table[key] = 3
	out(table["a"], table["b"], table["c"])
	if _, found := table["d"]; !found {
		out("missing")
	}
}
