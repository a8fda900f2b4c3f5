def use(first, second:)
  sink(first) # safe
  sink(second) # flow
end

def run
  use "fixed", second: source
end
