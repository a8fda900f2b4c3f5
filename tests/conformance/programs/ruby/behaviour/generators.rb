def numbers
  yield 1
  [2, 3].each { |number| yield number }
end

def run
  numbers { |number| out number }
end
