def fill(target, other)
  target[:value] = source
  other[:value] = "fixed"
end

def run
  a, b = {}, {}
  fill(a, b)
  sink(a[:value]) # flow
  sink(b[:value]) # safe
end
