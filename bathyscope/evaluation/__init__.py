"""How far to trust a model: metrics, stress tests and explanations. None of it needs torch."""
