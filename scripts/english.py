#!/usr/bin/env python3
"""Make data/english.txt: english.py > data/english.txt

Needs Debian's `scowl` and npm. Takes SCOWL's English and American `words` files up to size 60,
without possessives, and writes each word with its size. Leaves out what npm's `cuss` rates as
surely or maybe profane, with its inflections, except the words of harmless.txt, whose everyday
meaning is harmless.
"""

import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
SIZES = (10, 20, 35, 40, 50, 55, 60)
CUSS = "cuss@2.2.0"
# Compounds of these are left out too.
ROOTS = re.compile("bitch|fuck|niggard|shit|slut|whore")
HARMLESS = Path(__file__).with_name("harmless.txt")


def download_profanities() -> set[str]:
    with tempfile.TemporaryDirectory() as directory:
        name = subprocess.check_output(["npm", "pack", "--silent", CUSS], cwd=directory, text=True).strip()
        with tarfile.open(Path(directory, name)) as package:
            source = package.extractfile("package/index.js")
            assert source is not None
            return set(re.findall(r"^ +(\w+): [12]", source.read().decode(), re.MULTILINE))


def list_inflections(word: str) -> set[str]:
    stems = {word, word + word[-1], word.removesuffix("e"), re.sub("y$", "i", word)}
    return {word, word + "s"} | {stem + ending for stem in stems for ending in ("es", "ed", "ing", "er", "ers", "est")}


def main() -> None:
    lines = HARMLESS.read_text(encoding="utf-8").splitlines()
    harmless = {word for line in lines if not line.startswith("#") for word in line.split()}
    excluded = {form for word in download_profanities() - harmless for form in list_inflections(word)} - harmless
    sizes: dict[str, int] = {}
    for size in reversed(SIZES):
        for spelling in ("english", "american"):
            # Debian ships these files in UTF-8, though SCOWL's own release is in Latin-1.
            sizes |= dict.fromkeys((SCOWL / f"{spelling}-words.{size}").read_text(encoding="utf-8").split(), size)
    excluded |= {word for word in sizes.keys() - harmless if ROOTS.search(word) or word.endswith("'s")}
    # In the order of their compared forms, the words need no sorting when they are loaded.
    for word in sorted(sizes.keys() - excluded, key=lambda word: (word.lower(), word)):
        sys.stdout.buffer.write(f"{word} {sizes[word]}\n".encode())


if __name__ == "__main__":
    main()
