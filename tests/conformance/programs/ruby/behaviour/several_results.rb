def divide(a, b)
  return a / b, a % b
end

def run
  quotient, remainder = divide(17, 5)
  out quotient, remainder
end
