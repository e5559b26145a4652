import unicodedata

import pytest

from ontologies.errors import OntologyError
from tests.support.ontology_files import named, names, tree

LIST = "black hole\ngalaxy\nétoile\n"
TABLE = "animal,,beast\ndog,animal,hound|pooch\ncat,animal,\n"


def same(files, saved, clean):
    return files.load(saved, "a.csv").to_data() == files.load(clean, "a.csv").to_data()


@pytest.mark.parametrize(
    "saved",
    [
        LIST.replace("\n", "\r\n").encode("utf-8-sig"),
        LIST.encode("utf-16"),
        unicodedata.normalize("NFD", LIST),
        LIST.replace("\n", " \n\n"),
        LIST.replace("\n", ";\n"),
        "Term\n" + LIST,
        "Sky survey\nKeyword\n" + LIST,
        "My astronomy terms\n" + LIST,
        "Sky survey\n\n" + LIST,
        "Topics:\n=======\n" + LIST,
        "# to do\n" + LIST + "Galaxy\n",
        "```\n- **black hole**\n- galaxy\n- étoile\n```\n",
        "black hole, galaxy, étoile",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(files, saved):
    assert same(files, saved, LIST)


@pytest.mark.parametrize(
    "saved",
    [
        "term,broader,synonyms\n" + TABLE,
        "Species,Parent,Aliases\n" + TABLE,
        "Zoo report,,\n,,\n" + TABLE,
        "Zoo;;\nTerm;Broader term;Synonyms\n" + TABLE.replace(",", ";").replace("|", ", "),
        "term,broader,synonyms\n" + TABLE.replace("|", ","),
        "synonyms\tnotes\tterm\tbroader\nbeast\tx\tanimal\nhound;pooch\t\tdog\tAnimal\n\t\tcat\tanimal",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(files, saved):
    assert same(files, saved, TABLE)


def test_a_table_gives_hierarchy_and_synonyms(files):
    taxonomy = files.load(TABLE + "puppy,dog|pet\n", "a.csv")
    assert tree(taxonomy) == {
        "animal": [],
        "cat": ["animal"],
        "dog": ["animal"],
        "pet": [],
        "puppy": ["dog", "pet"],
    }
    assert names(taxonomy, "dog") == {"dog": "preferred", "hound": "exact", "pooch": "exact"}


def test_ids_keep_homonyms_apart_and_languages_together(files):
    taxonomy = files.load(
        "id,label,parent,lang,related,obsolete\n1,bird,,en\n2,crane,1,en,3\n2,Kranich,,de\n"
        "3,crane,,en\n4,fowl,,en,,true",
        "a.csv",
        languages=["de"],
    )
    assert tree(taxonomy) == {"bird": [], "Kranich": ["bird"], "crane": []}
    assert named(taxonomy, taxonomy.related) == [("Kranich", "crane")]


def test_tabs_make_an_outline(files):
    taxonomy = files.load("animal\n\tdog\n\t\tpuppy\n\tcat\nplant\n", "a.txt")
    assert tree(taxonomy) == {
        "animal": [],
        "cat": ["animal"],
        "dog": ["animal"],
        "plant": [],
        "puppy": ["dog"],
    }


@pytest.mark.parametrize(
    "terms",
    [
        ["verb", "object", "subject", "noun"],
        ["Diabetes, Type 2", "Anemia, Sickle Cell", "Asthma"],
        ["black hole", "", "galaxy", "comet"],
        ["C#", "C++", "CAT", "cat"],
    ],
)
def test_no_term_is_taken_for_a_header_a_title_or_a_column(files, terms):
    assert tree(files.load("\n".join(terms), "a.txt")) == {term: [] for term in terms if term}


def test_a_guess_about_a_title_is_reported(files, caplog):
    files.load("My terms\n" + LIST, "a.txt")
    assert "line 1: took 'My terms' for a title" in caplog.text


def test_prose_is_not_a_list(files):
    with pytest.raises(OntologyError, match="holds sentences"):
        files.load("This is a letter to my aunt.\nI hope that she is well.\n", "a.txt")
