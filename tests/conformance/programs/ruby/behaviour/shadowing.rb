def run
  x = 1
  [2].each { |x| out x }
  out x
end
