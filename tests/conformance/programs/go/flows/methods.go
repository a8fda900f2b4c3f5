package main

type Box struct{ value string }

func (b *Box) put(value string) { b.value = value }

func (b Box) get() string { return b.value }

func run() {
	a, b := &Box{}, Box{}
	a.put(source())
	b.put("fixed")
	sink(a.get()) // flow
	sink(b.get()) // safe
}
