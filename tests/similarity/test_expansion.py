from pytest import approx

from similarity.expansion import expand_subtrees, ssrm_expand, ssrm_reweight
from similarity.measures import Similarity
from tests.support.taxonomies import ANIMAL, CAT, DOG, ENTITY, PUPPY, TOY, TREE, taxonomy_of

WU_PALMER = Similarity(TOY)


def test_ssrm_strengthens_only_the_terms_that_are_alike():
    weights = ssrm_reweight(WU_PALMER, {DOG: 1, PUPPY: 1, TREE: 1})
    assert weights == approx({DOG: 1 + 6 / 7, PUPPY: 1 + 6 / 7, TREE: 1})


def test_ssrm_shares_a_terms_weight_among_the_hyponyms_that_it_adds():
    assert ssrm_expand(WU_PALMER, {ANIMAL: 1}) == approx({ANIMAL: 1, DOG: 0.4, CAT: 0.4})


def test_ssrm_gives_a_hypernym_its_full_similarity():
    assert ssrm_expand(WU_PALMER, {DOG: 2}) == approx({DOG: 2, ANIMAL: 1.6, PUPPY: 12 / 7})


def test_each_parameter_of_ssrm_can_be_changed():
    weights = ssrm_expand(
        WU_PALMER, {ANIMAL: 1}, threshold=0.5, levels_up=1, levels_down=1, share_hyponyms=False
    )
    assert weights == approx({ANIMAL: 1, ENTITY: 2 / 3, DOG: 0.8, CAT: 0.8})


def test_the_whole_subtree_stays_heavy_and_ancestors_fall_quickly():
    assert expand_subtrees(WU_PALMER, [DOG]) == approx(
        {DOG: 1, PUPPY: 0.7 + 0.3 * 6 / 7, ANIMAL: 0.8 * 0.4, ENTITY: 0.5 * 0.4**2}
    )


def test_a_neighbour_weighs_by_how_much_of_it_belongs_to_the_topic():
    taxonomy = taxonomy_of(
        dict.fromkeys(["bird", "feather", "africa", "lion", "zebra", "plume"], "")
        | {"ostrich": "bird", "emu": "bird"},
        part_of=[("feather", "bird"), ("plume", "emu")],
        related=[("ostrich", "africa"), ("lion", "africa"), ("zebra", "africa")],
    )
    bird, feather, africa, lion, _, plume, _, emu = range(8)
    weights = expand_subtrees(Similarity(taxonomy), [bird])
    assert weights[feather] == 0.5 > weights[plume] > weights[africa] > 0
    assert lion not in weights
    assert plume not in expand_subtrees(Similarity(taxonomy), [bird], excluded={emu})
