import subprocess
from pathlib import Path

import pytest
from word_ladder import Dictionary

DIRECTORY = Path("/usr/share/hunspell")


@pytest.mark.parametrize(
    ("language", "encoding", "interval"),
    [("en_US", "utf-8", 20), ("de_DE", "utf-8", 60), ("nl", "utf-8", 60), ("pl_PL", "iso8859-2", 400)],
)
def test_the_words_are_those_that_hunspell_accepts(require_program, tmp_path, language, encoding, interval):
    program = require_program("hunspell")
    if not (DIRECTORY / f"{language}.dic").exists():
        require_program(f"the Hunspell dictionary {language}")
    # A sample of the stems keeps the test quick. Hunspell gets no compounding rules, as compounds are not generated.
    stems = (DIRECTORY / f"{language}.dic").read_text(encoding).splitlines()[1::interval]
    affixes = (DIRECTORY / f"{language}.aff").read_text(encoding).splitlines()
    simple_affixes = [line for line in affixes if not line.startswith(("COMPOUND", "CHECKCOMPOUND"))]
    for name, lines in [("full", affixes), ("simple", simple_affixes)]:
        (tmp_path / f"{name}.aff").write_text("\n".join(lines), encoding)
        (tmp_path / f"{name}.dic").write_text("\n".join([str(len(stems)), *stems]), encoding)

    def select_accepted(name, words):
        command = [program, "-d", tmp_path / name, "-i", "utf-8", "-l"]
        rejected = subprocess.check_output(command, input="\n".join(words), encoding="utf-8", env={"LC_ALL": "C.UTF-8"})
        return words - set(rejected.split())

    words = {word for word in Dictionary(tmp_path / "full.dic", case_sensitive=True) if word.isalpha()}
    assert len(words) > len(stems)
    assert select_accepted("full", words) == words

    # Stems with the endings of other words are candidates that do not come from the same expansion.
    endings = {"", *(word[-length:] for word in sorted(words)[:: len(words) // 25] for length in (1, 2, 3))}
    bases = {stem.split("/")[0].replace("ĳ", "ij") for stem in stems}
    candidates = {base[: len(base) - cut] + ending for base in bases for cut in (0, 1) for ending in endings}
    candidates = {word for word in candidates if word.isalpha() and word.islower()}
    assert select_accepted("simple", candidates) == candidates & words
