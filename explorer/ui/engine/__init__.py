"""The worker threads, and the scheduling of fits, figures and playback."""
