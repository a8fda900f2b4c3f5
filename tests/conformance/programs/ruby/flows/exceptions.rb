def run
  a = b = "fixed"
  begin
    a = source
    risky
    a = "fixed"
  rescue StandardError
    sink(a) # flow
    sink(b) # safe
  end
  begin
    raise ArgumentError, source
  rescue ArgumentError => error
    sink(error.message) # flow
  end
end
