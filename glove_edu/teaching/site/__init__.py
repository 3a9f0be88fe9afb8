"""The course as a static web site that works offline: an index, reading pages and slide decks."""
