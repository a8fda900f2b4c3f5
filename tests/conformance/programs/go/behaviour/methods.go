package main

type Counter struct{ count int }

func (c *Counter) add(amount int) { c.count += amount }

func run() {
	first, second := &Counter{count: 1}, Counter{count: 10}
	first.add(2)
	out(first.count, second.count)
}
