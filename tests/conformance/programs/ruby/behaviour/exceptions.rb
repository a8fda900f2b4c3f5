class Failure < StandardError
  attr_reader :reason

  def initialize(reason)
    @reason = reason
  end
end

class Other < StandardError; end

def explode
  raise Failure, "boom"
end

def run
  begin
    out "before"
    explode
    out "skipped"
  rescue Other
    out "wrong"
  rescue Failure => failure
    out "caught", failure.reason
  end
  out "after"
end
