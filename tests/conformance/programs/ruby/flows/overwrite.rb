def run
  a = source
  b = a
  a = "fixed"
  sink(a) # safe
  sink(b) # flow
end
