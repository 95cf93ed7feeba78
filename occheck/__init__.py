"""A proof checker for online convex optimization."""
