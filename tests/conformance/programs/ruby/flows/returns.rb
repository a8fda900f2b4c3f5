def second(_a, b)
  b
end

def run
  sink(second("fixed", source)) # flow
  sink(second(source, "fixed")) # safe
end
