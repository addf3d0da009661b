"""Recipes for the models that tell which region a sentence means."""
