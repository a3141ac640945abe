"""Uses every control of real widget libraries, and checks each reply against the page."""
