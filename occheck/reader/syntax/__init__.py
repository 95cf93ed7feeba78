"""Formulas as untyped trees. Nothing here knows what a symbol stands for."""
