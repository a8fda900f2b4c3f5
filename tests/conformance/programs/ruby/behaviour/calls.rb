def note(value)
  out value
  value
end

def subtract(a, b) = a - b

def factorial(n)
  return 1 if n <= 1
  n * factorial(n - 1)
end

def run
  out subtract(note(1), note(2))
  out factorial(5)
end
