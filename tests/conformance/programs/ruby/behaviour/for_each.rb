def run
  items = [1, 2]
  for a in items
    items.each { |b| out a * 10 + b }
  end
end
