"""Strategies side by side: the same archive, the same topic, the same measures."""
