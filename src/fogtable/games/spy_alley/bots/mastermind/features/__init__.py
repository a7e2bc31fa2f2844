"""What the networks are shown. Numba compiles these files for training.

The weights depend on every number here, and on their order.
"""
