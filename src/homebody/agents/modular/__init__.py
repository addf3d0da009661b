"""Agents built from a parser, a map, a search policy, a planner and skills."""
