"""The seven kinds of part that nearly every published focused crawler is made of.

1. `fields`: which texts speak for a link.
2. `likeness`: how alike two terms are.
3. `scorers`: how relevant a text is.
4. `weights`: how much each field counts.
5. `classifiers`: what the pages fetched so far say of a link.
6. `propagation`, `graph` and `agents`: how scores travel along links.
7. `gates`: which links are not followed at all.

A part's keyword-only arguments are the parameters that a user may set.
"""
