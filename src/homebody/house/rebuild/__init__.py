"""Rebuilding one of ALFRED's rooms from its survey. Nothing here is keyed by room."""
