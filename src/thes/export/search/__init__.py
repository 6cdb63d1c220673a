"""Query expansion rules for search engines."""
