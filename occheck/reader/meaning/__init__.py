"""Gives trees their meaning: the sort of each symbol, and the typed term for each expression."""
