"""Facts about a snapshot's files, stored by blob, and look-ups over them."""
