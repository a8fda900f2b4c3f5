def work(fails)
  result = 1
  begin
    raise "failed" if fails
    return result
  ensure
    result = 2
    out "inner"
  end
ensure
  out "outer"
end

def run
  out work(false)
  work(true) rescue out("caught")
end
