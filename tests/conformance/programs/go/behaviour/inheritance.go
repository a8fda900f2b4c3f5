package main

type Base struct{ size int }

func (Base) describe() { out("base") }

type Derived struct{ Base }

func (d Derived) describe() {
	d.Base.describe()
	out("derived")
}

func run() {
	item := Derived{Base{4}}
	item.describe()
	out(item.size)
}
