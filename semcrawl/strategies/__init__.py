"""Ways to decide which link is fetched next."""
