//! Which characters are the same letter.

use crate::test_directory::{TestDirectory, solve_query};

#[test]
fn variants_of_a_letter_are_equal_and_keep_the_listed_spelling() {
    let cases = [
        ("ΜΑΣ\nΜΑΣΑ\n", "μας,ΜΑΣΑ", "ΜΑΣ ΜΑΣΑ"),
        ("ΜΑΣ\nμας\nμασα\n", "ΜΑΣ,ΜΑΣΑ", "μας μασα"),
        ("שלום\nשלומי\n", "שלום,שלומי", "שלום שלומי"),
        ("l'ami\nl’amie\n", "l’ami,l'amie", "l'ami l’amie"),
        ("м'ят\nм'ята\n", "мʼят,м’ята", "м'ят м'ята"),
        ("waſ\nwash\n", "WAS,wash", "waſ wash"),
        ("co\u{AD}ld\ncolds\n", "cold,col\u{2060}ds", "co\u{AD}ld colds"),
        ("cold\ncolds\n", "\u{202A}cold\u{202C},colds \u{200E}", "cold colds"),
    ];
    for (words, query, expected) in cases {
        assert_eq!(solve_query(words, query, "--moves insert-delete --require both"), expected);
    }
}

#[test]
fn final_forms_are_equal_under_case_sensitive_too() {
    let options = "--moves insert-delete --require both --case-sensitive";
    assert_eq!(solve_query("μας\nμασα\n", "μας,μασα", options), "μας μασα");
    assert_eq!(solve_query("μας\nμασα\n", "μαΣ,μασα", options), "start_not_in_dictionary");
}

#[test]
fn sharp_s_and_joiners_stay_distinct() {
    assert_eq!(solve_query("maße\nmasse\n", "MASSE,maße", ""), "length_mismatch");
    assert_eq!(solve_query("maße\n", "MAẞE,maße", ""), "maße");
    assert_eq!(solve_query("می\u{200C}رود\nمیرود\n", "می\u{200C}رود,میرود", ""), "می\u{200C}رود میرود");
}

#[test]
fn input_cells_keep_their_invisible_characters() {
    let rows = TestDirectory::new("cold\ncord\n", "co\u{AD}ld,cord\u{200E}\n").solve("");
    assert_eq!(rows, ["co\u{AD}ld,cord\u{200E},found,2,1,cold cord"]);
}

#[test]
fn find_marks_the_changed_letter_beside_an_invisible_character() {
    let output = TestDirectory::new("c\u{AD}old\ncord\n", "").run("find cold cord -d words.txt").expect_stdout();
    assert!(output.ends_with("l → r\n"), "{output}");
}

#[test]
fn unlisted_spellings_of_one_word_get_the_same_ladder() {
    let rows = TestDirectory::new("cart\ncat\n", "crt,cart\nCrt,cart\n").solve("--moves substitute,insert-delete");
    assert_eq!(rows, ["crt,cart,found,2,1,crt cart", "Crt,cart,found,2,1,Crt cart"]);
}
