package main

func fail() { panic("boom") }

func attempt() {
	defer func() {
		if reason := recover(); reason != nil {
			out("caught", reason)
		}
	}()
	out("before")
	fail()
	out("skipped")
}

func run() {
	attempt()
	out("after")
}
