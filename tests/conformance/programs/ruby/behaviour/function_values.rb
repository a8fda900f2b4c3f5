def apply(value, &function)
  function.call(value)
end

def run
  successor = ->(n) { n + 1 }
  out apply(4) { |n| n * 2 }, successor.(4)
end
