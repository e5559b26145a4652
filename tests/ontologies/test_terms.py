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
        "Observatory report\n" + LIST,
        "Look for:\n" + "".join(f"  - {line}\n" for line in LIST.splitlines()),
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
        "Town zoo\n" + TABLE,
        "Term,Broader term (BT),Synonym 1,Synonym 2,Notes\n" + TABLE.replace("|", ","),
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


@pytest.mark.parametrize(
    "saved",
    [
        "animal\n\tdog\n\t\tpuppy\n\tcat\nplant\n",
        "animal\n    dog\n        puppy\n    cat\nplant\n",
        "# Life\n- animal\n  - dog\n    - puppy\n  - cat\n- plant\n",
        "animal > dog > puppy\nanimal > cat\nplant\n",
        "Level 1,Level 2,Level 3,Notes\nanimal,dog,puppy,new\n,cat,,\nplant,,,\n",
        "Category;Subcategory;Sub-subcategory\nanimal;dog;puppy\nanimal;cat\nplant\n",
        "animal\n  NT dog\n     cat\n  NT2 puppy\n\nplant\n\npuppy\n  BT: dog\n",
    ],
)
def test_a_hierarchy_reads_the_same_however_it_is_laid_out(files, saved):
    taxonomy = files.load(saved, "a.txt")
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
        ["Alzheimer disease", "asthma", "gout"],
        ["maize", "BT cotton", "BT maize"],
        ["Manhattan Project", "Los Alamos", "Trinity"],
        ["C#", "C++", "CAT", "cat"],
    ],
)
def test_no_term_is_taken_for_a_header_a_title_or_a_column(files, terms):
    assert tree(files.load("\n".join(terms), "a.txt")) == {term: [] for term in terms if term}


def test_a_guess_about_a_title_is_reported(files, caplog):
    files.load("My terms\n" + LIST, "a.txt")
    assert "line 1: took 'My terms' for a title" in caplog.text


def test_a_first_line_that_may_be_a_title_is_kept_with_a_warning(files, caplog):
    assert "Night sky" in tree(files.load("Night sky\n" + LIST, "a.txt"))
    assert "line 1: took 'Night sky' for a term" in caplog.text


def test_a_tagged_thesaurus_makes_synonyms_of_its_entry_terms(files):
    taxonomy = files.load(
        "Birds of the world\n\nHooters\n  USE Owls\nOwls\n  SN Hunters, by night\n"
        "  UF Owls, True\n  RT Mice\n",
        "a.txt",
    )
    assert names(taxonomy, "Owls") == {
        "Owls": "preferred",
        "Hooters": "exact",
        "Owls, True": "exact",
    }
    assert [c.definition for c in taxonomy.concepts] == ["", "Hunters, by night"]
    assert named(taxonomy, taxonomy.related) == [("Mice", "Owls")]


def test_a_heading_may_name_its_column_s_language(files):
    table = "skos:prefLabel@en,skos:prefLabel@de,Parent\nbird,Vogel\nowl,Eule,bird\n"
    assert tree(files.load(table, "a.csv", languages=["de"])) == {"Vogel": [], "Eule": ["Vogel"]}


def test_the_second_row_of_a_robot_template_is_no_term(files):
    table = "ID,Label,Parent\nID,LABEL,SC %\nEX:1,bird,\nEX:2,owl,EX:1\n"
    assert tree(files.load(table, "a.csv")) == {"bird": [], "owl": ["bird"]}


def test_prose_is_not_a_list(files):
    with pytest.raises(OntologyError, match="holds sentences"):
        files.load("This is a letter to my aunt.\nI hope that she is well.\n", "a.txt")
