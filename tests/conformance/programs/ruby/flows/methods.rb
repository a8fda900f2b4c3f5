class Box
  def put(value)
    @value = value
  end

  def get
    @value
  end
end

def run
  a, b = Box.new, Box.new
  a.put(source)
  b.put("fixed")
  sink(a.get) # flow
  sink(b.get) # safe
end
