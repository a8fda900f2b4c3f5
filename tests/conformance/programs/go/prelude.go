package main

import "fmt"

func out(values ...any) {
	for _, value := range values {
		fmt.Println(value)
	}
}

func main() { run() }
