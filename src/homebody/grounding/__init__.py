"""Which region does this sentence mean."""
