package main

func run() {
	i := 0
again:
	out(i)
	i++
	if i < 3 {
		goto again
	}
	goto end
	out("skipped")
end:
	out("end")
}
