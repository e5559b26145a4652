"""One reader for each syntax. All give a Graph, so that meaning is worked out in one place."""
