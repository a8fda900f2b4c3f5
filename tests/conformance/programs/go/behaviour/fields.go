package main

type Box struct {
	left, right int
	inner       Inner
}

type Inner struct{ left int }

func run() {
	box := Box{left: 1, right: 2}
	box.right += 3
	box.inner.left = 7
	out(box.left, box.right, box.inner.left)
}
