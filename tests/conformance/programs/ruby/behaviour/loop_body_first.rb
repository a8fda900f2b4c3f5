def run
  n = 5
  begin
    out n
  end while n < 0
  n = 0
  begin
    n += 1
    next if n % 2 == 0
    out n
  end until n >= 4
end
