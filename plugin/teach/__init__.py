"""The Teach tab: examples drawn on the imagery, and rounds of training and searching."""
