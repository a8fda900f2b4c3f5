def total(*numbers)
  result = 0
  numbers.each { |number| result += number }
  result
end

def run
  out total, total(1, 2, 3), total(*[4, 5])
end
