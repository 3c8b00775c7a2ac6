"""Getting a good log on a device: by running the capture, or by printing a script or a command that does."""
