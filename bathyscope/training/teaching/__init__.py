"""Learn from a few boxes: a teacher on a frozen backbone labels the survey, and an ordinary network learns from it."""
