def run(count)
  a = b = c = "fixed"
  count.times do
    sink(b) # flow
    sink(c) # safe
    b = a
    a = source
    c = a
    c = "fixed"
  end
end
