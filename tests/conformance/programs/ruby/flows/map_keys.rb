def run
  table = { a: "fixed" }
  table[:b] = source
  sink(table[:a]) # safe
  sink(table[:b]) # flow
end
