package main

type Point struct{ x, y int }

func (p Point) moved() int {
	p.x++
	return p.x
}

func describe(value any) {
	switch v := value.(type) {
	case nil:
		out("nil")
	case int, string:
		out(v)
	case Point:
		out(v.y)
	}
}

func run() {
	describe(nil)         // trace: nil
	describe("s")         // trace: s
	describe(Point{1, 2}) // trace: 2
	var value any = 3
	if _, ok := value.(string); !ok {
		out(value.(int)) // trace: 3
	}
	points := []Point{{1, 2}, {x: 3}}
	for _, point := range points {
		point.x = 9
	}
	out(points[1].moved(), points[1].x) // trace: 4 3
	p := new(Point)
	q := p
	*p = Point{5, 6}
	kept := *p
	(*q).x = 7
	out(p.x, q.y, kept.x) // trace: 7 6 5
	array := [2]int{1, 2}
	other := array
	other[0] = 8
	byName := map[string]*Point{"a": {x: 4}}
	out(array[0], byName["a"].x, len(points[1:])) // trace: 1 4 1
	switch n := 2; {
	case n > 1:
		out("big") // trace: big
	}
}
