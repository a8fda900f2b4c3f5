def out(*values)
  puts values
end

