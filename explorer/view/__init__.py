"""Report -> page. Python lays out the graph and builds a payload; the viewer in assets/ draws it."""
