"""The WARC header fields of our own, which other readers ignore as the standard tells them to."""

OUTCOME = "Semcrawl-Outcome"
REASON = "Semcrawl-Reason"
"""Why a URL failed or was skipped, where the archived response alone would not show it."""
REQUESTED = "Semcrawl-Requested"
