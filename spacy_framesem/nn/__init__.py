"""The networks. Tensors in, tensors out; no spaCy."""
