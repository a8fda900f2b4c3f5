"""The taint engine. It knows no language's or library's names."""
