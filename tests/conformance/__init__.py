"""One suite that every language's lowering must pass. See docs/intermediate-form.md."""
