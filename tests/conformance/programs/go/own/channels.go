package main

func run() {
	numbers := make(chan int, 2)
	go func() {
		numbers <- 1
		numbers <- 2
	}()
	out(<-numbers) // trace: 1
	select {
	case n := <-numbers:
		out(n) // trace: 2
	}
}
