"""The best one-to-one matching of two sets of terms."""

from similarity.lineage import Floats


def best_matching(scores: Floats) -> float:
    """The greatest total of scores, none negative, with at most one from each row and column."""
    if not scores.size:
        return 0.0
    if scores.shape[0] > scores.shape[1]:
        scores = scores.T
    if len(set(scores.argmax(axis=1).tolist())) == len(scores):
        return float(scores.max(axis=1).sum())

    from scipy.optimize import linear_sum_assignment  # Slow to import, and often not needed.

    return float(scores[linear_sum_assignment(scores, maximize=True)].sum())
