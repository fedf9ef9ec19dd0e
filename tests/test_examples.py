"""The examples in docstrings, in the README and in the manual all run."""

import doctest
import inspect
import pkgutil
import re
import shlex
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import wayprint as wp

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PACKAGES = [module.name for module in pkgutil.iter_modules(wp.__path__, "wayprint.") if module.ispkg]
BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("package", PACKAGES)
def test_docstrings(package):
    inner = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    for name in [package, *(module.name for module in inner)]:
        assert doctest.testmod(import_module(name), extraglobs={"wp": wp, "np": np}).failed == 0, name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, city, command):
    city[:72].to_frame().to_csv("trips.csv", index=False)
    city[72:].to_frame().drop(columns="label").to_csv("new.csv", index=False)
    names = {"__name__": "__main__"}
    for skipped, language, code in BLOCK.findall(page.read_text()):
        if language == "python" and not skipped:
            if code.startswith(">>>"):
                example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
                assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
                names = example.globs
            else:
                exec(compile(code, page.name, "exec"), names)
        elif language == "console" and not skipped:
            for line in re.findall(r"^\$ wayprint (.*)", code.replace("\\\n", ""), re.MULTILINE):
                done = command(*shlex.split(line, comments=True))
                assert done.status == 0, f"wayprint {line}: {done.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.parametrize("name", wp.__all__)
def test_the_reference_has_every_public_name_as_it_is(name):
    arguments = re.search(rf"`{name}(?:\((.*?)\))?`", (ROOT / "docs/python.md").read_text())[1]
    if arguments is not None:
        signature = inspect.signature(getattr(wp, name))
        bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
        assert str(inspect.Signature(bare))[1:].startswith(arguments.removesuffix("..."))


@pytest.mark.parametrize("name", wp.__all__)
def test_no_public_signature_names_a_type_that_is_not_imported(name):
    owner = getattr(wp, name)
    members = [getattr(owner, key) for key in dir(owner) if not key.startswith("_")]
    for function in filter(lambda f: inspect.isfunction(f) or inspect.ismethod(f), [owner, *members]):
        if function.__module__.startswith("wayprint"):
            assert inspect.signature(function).return_annotation is not inspect.Signature.empty
