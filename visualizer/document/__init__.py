"""What a file saves (points, run configurations, view and position), its I/O, and its computed timeline."""
