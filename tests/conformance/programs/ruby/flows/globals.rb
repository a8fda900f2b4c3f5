$kept = ""
$other = ""

def remember
  $kept = source
  $other = "fixed"
end

def run
  remember
  sink($kept) # flow
  sink($other) # safe
end
