class Box
  attr_accessor :left, :right
end

def run
  box = Box.new
  box.left = source
  box.right = "fixed"
  sink(box.left) # flow
  sink(box.right) # safe
end
