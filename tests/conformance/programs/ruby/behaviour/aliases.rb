class Box
  attr_accessor :value
end

def change(box)
  box.value = 3
end

def run
  a = Box.new
  a.value = 1
  b = a
  b.value = 2
  out a.value
  change b
  out a.value
end
