package main

type Box struct{ value int }

func change(box *Box) { box.value = 3 }

func run() {
	a := Box{1}
	b := &a
	b.value = 2
	out(a.value)
	change(b)
	out(a.value)
}
