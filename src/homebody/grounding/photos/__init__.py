"""Which region of a real photo a sentence means."""
