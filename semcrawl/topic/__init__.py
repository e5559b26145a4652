"""From what the user asks for to a weighted set of concepts."""
