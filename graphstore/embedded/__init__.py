"""The store in the crawl's folder: a record in SQLite, and a copy in Ladybug for Cypher."""
