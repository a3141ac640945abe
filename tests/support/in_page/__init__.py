"""The content scripts and the probe in one page, with no gateway and no extension."""
