"""What the languages' lowerings share. docs/intermediate-form.md shows how to use it."""
