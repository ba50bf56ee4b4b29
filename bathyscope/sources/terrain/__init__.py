"""Depth grids from multibeam and lidar."""
