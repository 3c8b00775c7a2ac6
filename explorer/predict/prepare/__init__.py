"""What TFLite does before it asks the delegate: it prepares each kernel, which fixes shapes or finds them dynamic."""
