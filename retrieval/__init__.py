"""Files in; change, index and context out."""
