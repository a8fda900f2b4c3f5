"""Trees of files: commits, folders, given files and overlays."""
