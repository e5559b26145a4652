"""Part 5: classifiers, which predict a link's worth from the pages fetched so far."""
