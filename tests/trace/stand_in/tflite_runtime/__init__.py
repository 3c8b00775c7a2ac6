"""LiteRT under another name, whose "delegate" misbehaves in the way that its file name says."""
