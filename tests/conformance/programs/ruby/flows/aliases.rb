class Box
  attr_accessor :value
end

def run
  a, other = Box.new, Box.new
  b = a
  b.value = source
  sink(a.value) # flow
  sink(other.value) # safe
end
