"""Writers: frames to animations, slides and images; results to tables and scripts."""
