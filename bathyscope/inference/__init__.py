"""Model cards, ONNX sessions, and one decoder for each family of models."""
