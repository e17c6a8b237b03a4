"""The docs point only at things that exist."""

import re

import pytest

from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCE_PATH = (
    r"(?<![\w/.-])(?:benchmarks|calibration|deploy|docs|edge_runtime|examples|export|tests)/[\w./-]*"
    r"|(?<![\w/.-])train/edge_train[\w./-]*"
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def links(page):
    """Each relative link, as a path and an anchor."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """Each heading, as GitHub spells it in a link."""
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_every_relative_link_leads_to_a_file_and_its_heading(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


@each_page
def test_every_source_path_exists(page):
    paths = re.findall(SOURCE_PATH, page.read_text("utf-8"))
    assert [path for path in paths if not (ROOT / path.rstrip(".")).exists()] == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links(PAGES[0])}
