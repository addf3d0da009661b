"""Agents made of a parser, a map, a search policy and skills."""
