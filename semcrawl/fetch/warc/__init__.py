"""WARC files (ISO 28500): keeping a crawl in one, and crawling one."""
