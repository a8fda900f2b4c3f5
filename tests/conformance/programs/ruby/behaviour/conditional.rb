def note(name, value)
  out name
  value
end

def run
  n = 1
  out(n > 0 ? note("a", 1) : note("b", 2))
  out(n < 0 ? note("c", 3) : note("d", 4))
end
