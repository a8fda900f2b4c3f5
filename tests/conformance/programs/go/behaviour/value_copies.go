package main

type Inner struct{ value int }

type Box struct {
	value int
	inner Inner
}

func change(box Box) { box.value = 9 }

func run() {
	a := Box{1, Inner{5}}
	b := a
	b.value = 2
	b.inner.value = 6
	out(a.value, b.value)
	change(a)
	out(a.value, a.inner.value)
}
