"""The network in PyTorch, one module for each block of the papers."""
