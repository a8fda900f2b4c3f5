"""The long-running processes: what each is made of, how it starts and how it stops."""
