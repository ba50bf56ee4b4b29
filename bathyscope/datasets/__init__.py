"""Labelled images: one reader for training and evaluation, splits, and writers."""
