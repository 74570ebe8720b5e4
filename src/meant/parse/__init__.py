"""Parsing with an exported model: ONNX Runtime, tokenizers and NumPy, and no torch."""
