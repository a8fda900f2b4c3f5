package main

func run() {
	x := 1
	{
		x := x + 1
		out(x)
	}
	out(x)
}
