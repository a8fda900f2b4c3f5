def add(a, b = 5, c: 5)
  a + b + c
end

def run
  out add(1), add(1, 1, c: 1)
end
