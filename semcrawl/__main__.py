"""Lets `python -m semcrawl` run the command line."""

from semcrawl.cli import main

if __name__ == "__main__":
    main()
