package main

type Box struct{ value int }

func set(target *int, value int) { *target = value }

func run() {
	x := 1
	p := &x
	*p += 1
	out(x)
	set(&x, 7)
	out(*p)
	box := Box{value: 1}
	set(&box.value, 9)
	out(box.value)
}
