"""One package for each lesson: its figures, widgets and checks. No lesson imports another."""
