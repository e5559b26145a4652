"""Asking the web, or an archive of it, for one URL at a time. `open.open_fetcher` is the way in."""
