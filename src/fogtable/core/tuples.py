"""A quicker way to make the named tuples that every action replaces."""

build = tuple.__new__
"""`build(Kind, (a, b))` is `Kind(a, b)` in two thirds of the time. It needs every field."""
