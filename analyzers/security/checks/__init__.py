"""The rules, and how a flow that breaks one becomes a finding."""
