require_relative "library"

def run
  Library.use("fixed", source)
  sink(Library.fetch) # flow
  sink(Library.fixed(source)) # safe
end
