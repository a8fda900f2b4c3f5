def describe(n)
  case n
  when 1 then out "one"
  when 0, 2..3 then out "few"
  else out "other"
  end
end

def run
  4.times { |n| describe(n + 1) }
end
