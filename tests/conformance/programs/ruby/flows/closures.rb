def run
  a, b, c = source, "fixed", "fixed"
  inner = lambda do
    sink(a) # flow
    sink(b) # safe
    c = a
  end
  inner.call
  sink(c) # flow
end
