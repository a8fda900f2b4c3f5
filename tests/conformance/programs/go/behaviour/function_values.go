package main

func double(n int) int { return n * 2 }

func successor(n int) int { return n + 1 }

func apply(function func(int) int, value int) int { return function(value) }

func run() {
	chosen := successor
	out(apply(double, 4), chosen(4))
}
