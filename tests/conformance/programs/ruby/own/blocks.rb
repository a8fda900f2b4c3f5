class Greeter
  def self.build = new

  def greet(name)
    text = +"hello"
    text << "-" << name
  end
end

class Greeter
  class << self
    def name_of(id) = "n#{id}"
  end
end

def first_large(items)
  items.each { |item| return item if item > 1 }
  0
end

def run
  out Greeter.build.greet(Greeter.name_of(1)) # trace: hello-n1
  out first_large([1, 2, 3]) # trace: 2
  doubled = [1, 2].map { |n| next 0 if n == 1; n * 2 }
  out(*doubled) # trace: 0 4
  { a: 1 }.each { |key, value| out key, value } # trace: a 1
  out 3.then { _1 + 1 } # trace: 4
  first, *rest = 1, 2, 3
  out rest[1] # trace: 3
  unset = 1 if false
  unset ||= 6
  out unset # trace: 6
  tries = 0
  begin
    tries += 1
    raise "again" if tries < 3
    out tries # trace: 3
  rescue
    retry
  end
  out(loop { break 8 }) # trace: 8
  case first
  in 0 | 2 then out "even"
  in n if n > 0 then out n # trace: 1
  end
end
