"""From candidates to the boat: which to visit, the lines to run, the files for a plotter, and the contact report."""
