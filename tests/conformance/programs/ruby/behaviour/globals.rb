STEP = 10
$total = 0

def advance
  $total += STEP
  out $total
end

def hide
  total = 5
  out total
end

def run
  advance
  advance
  hide
  out $total
end
