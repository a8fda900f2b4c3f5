def run
  (0..5).each do |i|
    next if i == 1
    break if i == 4
    out i
  end
  n = 3
  until n == 0
    out n
    n -= 1
  end
end
