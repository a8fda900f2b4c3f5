class Counter
  attr_reader :count

  def initialize(count)
    @count = count
  end

  def add(amount)
    @count = count + amount
  end
end

def run
  first, second = Counter.new(1), Counter.new(10)
  first.add 2
  out first.count, second.count
end
