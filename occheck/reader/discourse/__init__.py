"""Follows a document from sentence to sentence: what each gives, and what each asserts."""
