from examples.pack_site import packed
from tests.support.crawls import EXAMPLES


def test_the_example_archive_holds_the_example_site_as_it_is():
    assert (EXAMPLES / "site.warc").read_bytes() == packed()
