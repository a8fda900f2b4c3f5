def counter
  count = 0
  lambda { count += 1 }
end

def run
  first, second = counter, counter
  out first.call, first.call, second.call
  late = 1
  read = -> { -> { late } }
  late = 7
  out read.call.call
end
