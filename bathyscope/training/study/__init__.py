"""Train and score a grid of settings, and compare them by site."""
