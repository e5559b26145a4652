"""Runs a crawl: frontier -> visit (fetch and analyse) -> record, round after round."""
