"""Words with offsets, tags and checked values; reading and writing files."""
