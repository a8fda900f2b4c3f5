def run
  a, b = "a", "b"
  text = "<" + a + "|#{b}>"
  out text
  text += "!"
  out text
end
