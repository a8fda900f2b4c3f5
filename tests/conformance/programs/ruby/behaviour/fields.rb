class Box
  attr_accessor :left, :right, :inner
end

def run
  box = Box.new
  box.left, box.right = 1, 2
  box.right += 3
  box.inner = Box.new
  box.inner.left = 7
  out box.left, box.right, box.inner.left
end
