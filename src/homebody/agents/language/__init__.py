"""From words to tasks: a learned parser for ALFRED's instructions, and a strict reader of requests."""
