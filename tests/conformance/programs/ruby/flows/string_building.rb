def run
  a, b = source, "fixed"
  sink("<" + a + ">") # flow
  sink("<#{a}>") # flow
  sink("<%s>" % a) # flow
  sink(<<~FIRST) # flow
    <#{a}>
  FIRST
  sink("<#{b}>") # safe
  sink('<#{a}>') # safe
end
