def run
  a = b = "fixed"
  n = 7
  a = source if n * 2 > 20
  b = source if n > 5 && n != 8
  sink(a) # safe
  sink(b) # flow
end
