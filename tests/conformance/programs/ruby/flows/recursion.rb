def rotate(a, b, n)
  n == 0 ? a : rotate(b, a, n - 1)
end

def run(n)
  sink(rotate("fixed", source, n)) # flow
  sink(rotate("fixed", "fixed", n)) # safe
end
