"""Make datasets: cut chips, paste objects, and simulate sensors. None of it needs torch."""
