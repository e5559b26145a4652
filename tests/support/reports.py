"""Reads a report's data, and makes a site with one of each thing that a report must show."""

import json

from selectolax.lexbor import LexborHTMLParser

from tests.support.crawls import CURLEW, OWL, TRAINS
from tests.support.web import Reply, html, redirect


def report_data(path):
    return json.loads(LexborHTMLParser(path.read_text("utf-8")).css_first("script#data").text())


def marsh():
    """Four pages, one of them behind a redirect, with two dead links and one that is forbidden."""
    links = {"/curlew": "curlews", "/old": "barn owls", "/trains": "trains"}
    return {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
        "/": html("Home", "Welcome to our town.", links | {"/a": "a", "/b": "b", "/private": "c"}),
        "/curlew": html("Curlew", CURLEW),
        "/old": redirect("/owl"),
        "/owl": html("Barn owl", OWL),
        "/trains": html("Trains", TRAINS),
    }
