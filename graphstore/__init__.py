"""One crawl's graph, kept in Neo4j or in the crawl's folder. Internal to semcrawl."""
