"""What libraries do with data: the spec format, and the shipped specs by language."""
