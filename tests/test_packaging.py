import subprocess
import sys
import tarfile
from zipfile import ZipFile

from tests.conftest import ROOT


def test_the_wheel_and_the_source_archive_hold_every_file_of_the_packages(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-d", tmp_path], cwd=ROOT, check=True
    )
    files = {
        file.relative_to(ROOT).as_posix()
        for package in ("graphstore", "ontologies", "semcrawl", "similarity")
        for file in (ROOT / package).rglob("*")
        if file.is_file() and file.suffix != ".pyc" and "__pycache__" not in file.parts
    }
    with ZipFile(*tmp_path.glob("*.whl")) as wheel, tarfile.open(*tmp_path.glob("*.gz")) as source:
        assert files - set(wheel.namelist()) == set()
        assert files - {name.partition("/")[2] for name in source.getnames()} == set()
