def check(name, result)
  out name
  result
end

def run
  out "wrong" if check("a", false) && check("b", true)
  out "yes" if not check("c", true) or check("d", true)
  kept = check("e", true) && (check("f", false) || check("g", false))
  out "no" unless kept
end
