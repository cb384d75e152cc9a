//! Hunspell dictionaries with their affix files. `python/tests/test_hunspell.py` compares real ones with Hunspell.

use crate::test_directory::TestDirectory;

#[track_caller]
fn expand(affixes: &str, stems: &str) -> Vec<String> {
    TestDirectory::new("", "").write("w.aff", affixes).write("w.dic", format!("9\n{stems}")).list_words("-d w.dic")
}

#[test]
fn only_forms_that_stand_alone_are_words() {
    let affixes = "FORBIDDENWORD !\nNEEDAFFIX ?\nONLYINCOMPOUND _\nCOMPOUNDFLAG C\nSFX S Y 1\nSFX S 0 s .\n";
    let stems = "cat/SC\ncot/!\ncut/?S\ncit/_C\nand\\/or\ndog/S\ndogs/!\n";
    assert_eq!(expand(affixes, stems), ["and/or", "cat", "cats", "cuts", "dog"]);
}

#[test]
fn conditions_cross_products_and_continuations_apply() {
    let affixes = "FLAG long\nPFX Un Y 1\nPFX Un 0 un .\nPFX Re N 1\nPFX Re 0 re .\n\
        SFX Er Y 2\nSFX Er y ier/Pl [^aeiou]y\nSFX Er 0 er/Pl [aeiou]y\nSFX Pl Y 1\nSFX Pl 0 s .\n";
    let expected =
        ["dried", "drier", "driers", "dry", "play", "player", "players", "replay", "undrier", "undriers", "undry"];
    assert_eq!(expand(affixes, "dry/UnEr\nplay/ReEr\ndried po:verb\n"), expected);
    assert_eq!(expand("FLAG num\nAF 1\nAF 7,300\nSFX 300 Y 1\nSFX 300 0 s .\n", "cat/1\n"), ["cat", "cats"]);
}

#[test]
fn cross_products_apply_without_restricting_flags() {
    let affixes = "PFX U Y 1\nPFX U 0 un .\nPFX R N 1\nPFX R 0 re .\nSFX S Y 2\nSFX S 0 s .\nSFX S do did do\n";
    assert_eq!(expand(affixes, "do/URS\n"), ["do", "dos", "redo", "undo", "undos"]);
}

#[test]
fn conversions_give_the_usual_spelling() {
    assert_eq!(expand("SET UTF-8\nICONV 1\nICONV ij ĳ\nOCONV 1\nOCONV ĳ ij\n", "tĳd\n"), ["tijd"]);
}

#[test]
fn the_declared_encoding_applies_to_both_files() {
    let directory = TestDirectory::new("", "");
    directory.write("w.aff", b"SET ISO8859-2\nSFX A Y 1\nSFX A a \xB1 a\n").write("w.dic", b"1\nby\xB3a/A\n");
    assert_eq!(directory.list_words("-d w.dic"), ["była", "byłą"]);
    assert_eq!(directory.list_words("-d w.dic --stems-only"), ["była"]);
}

#[test]
fn a_huge_expansion_is_refused() {
    let build_rules = |flag, next| (0..300).map(|rule| format!("SFX {flag} 0 x{rule}{next} .\n")).collect::<String>();
    let affixes = format!("SFX A Y 300\n{}SFX B Y 300\n{}", build_rules("A", "/B"), build_rules("B", ""));
    let stems: String = (0..100_000).map(|stem| format!("w{stem}/A\n")).collect();
    let directory = TestDirectory::new("", "");
    directory.write("w.aff", affixes).write("w.dic", format!("100000\n{stems}"));
    directory.run("find w1 w2 -d w.dic").assert_exit(2, &["exceeds the limit", "--stems-only"]);
    directory.run("find w1 w2 -d w.dic --stems-only").assert_code(0);
}

#[test]
fn an_escaped_slash_is_part_of_a_stem_without_affixes_too() {
    assert_eq!(
        TestDirectory::new("", "").write("w.dic", "2\nand\\/or\ncat/S\n").list_words("-d w.dic"),
        ["and/or", "cat"]
    );
}
