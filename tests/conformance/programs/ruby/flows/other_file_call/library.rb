module Library
  def self.use(first, second)
    sink(first) # safe
    sink(second) # flow
  end

  def self.fetch = source

  def self.fixed(_value) = "fixed"
end
