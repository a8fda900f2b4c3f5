def run(flag)
  a = b = "fixed"
  if flag
    a = source
  else
    b = a
  end
  sink(a) # flow
  sink(b) # safe
end
