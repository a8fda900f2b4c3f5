def run(flag)
  a = "fixed"
  if flag
    a = source
    sink(a) # flow
    return
  end
  sink(a) # safe
end
