"""What the screen does to a request, free of any widget: pick, pin, complete, remember and save."""
