"""Times tilesweep and its peers with one method in one process. See docs/performance.md."""
