def describe(n)
  if n < 0
    "negative"
  elsif n == 0
    "zero"
  elsif n < 10
    "small"
  else
    "large"
  end
end

def run
  [-1, 0, 5, 50].each { |n| out describe(n) }
end
