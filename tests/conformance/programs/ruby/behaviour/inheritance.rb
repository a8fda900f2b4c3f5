class Base
  attr_reader :size

  def initialize(size)
    @size = size
  end

  def describe(label)
    out label
  end
end

class Derived < Base
  def describe(label)
    super
    out "derived"
  end
end

def run
  item = Derived.new(4)
  item.describe "base"
  out item.size
end
