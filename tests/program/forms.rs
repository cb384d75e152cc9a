//! Units, accents, columns of forms and joined counts.

use crate::test_directory::{TestDirectory, solve_query};

const CMUDICT: &str = ";;; a comment\nCUFF  K AH1 F\nKNIGHT  N AY1 T\nLED  L EH1 D\nLIGHT  L AY1 T\nNIGHT  N AY1 T\nREAD  R EH1 D\n\
                       READ(2)  R IY1 D\nRIGHT  R AY1 T\nROUGH  R AH1 F\nSEED  S IY1 D\nWRITE  R AY2 T\n";

#[test]
fn each_unit_defines_a_letter() {
    let cases = [
        ("각\n간\n난\n", "각,난", "--unit jamo", "각 간 난"),
        ("각\n간\n난\n", "각,난", "", "각 난"),
        ("가\n각\n", "가,각", "--unit jamo", "length_mismatch"),
        ("/ˈt͡ʃiːp/\n[kʰiːp]\n", "t͡ʃiːp,kʰiːp", "--unit ipa", "/ˈt͡ʃiːp/ [kʰiːp]"),
        ("kʼa\nta\n", "kʼa,ta", "--unit ipa", "kʼa ta"),
        ("Su\nsu\n", "Su,su", "--unit ipa", "Su su"),
        ("K AE1 T\nB AE1 T\nB IH1 T\n", "K.AE1.T,B IH1 T", "--unit token", "K.AE1.T B.AE1.T B.IH1.T"),
        ("K AE1 T\nB AE2 T\n", "HH AE0 T,B AE T", "--unit token --ignore-stress", "HH.AE0.T B.AE2.T"),
        ("bijl\nbal\n", "BIJL,bal", "--digraphs ij,ch", "bijl bal"),
        ("ĉu\nschu\n", "ĉu,schu", "--digraphs sc,sch", "ĉu schu"),
        ("côte\ncote\ncuré\ncute\n", "cote,cure", "--ignore-accents", "cote cute curé"),
        ("мой\nмои\n", "мой,мои", "--ignore-accents", "мой мои"),
        ("всё\nвсе\n", "все,всё", "--ignore-accents", "все"),
        ("שָׁלוֹם\nחֲלוֹם\n", "שלום,חלום", "--ignore-accents", "שָׁלוֹם חֲלוֹם"),
        ("が\nか\n", "が,か", "--ignore-accents", "が か"),
    ];
    for (words, query, options, expected) in cases {
        assert_eq!(solve_query(words, query, options), expected, "{words:?} {options}");
    }
}

#[test]
fn a_pronouncing_dictionary_gives_forms() {
    let cases = [
        ("rough,cuff", "", "ROUGH CUFF"),
        ("knight,night", "", "KNIGHT"),
        ("night,knight", "", "NIGHT"),
        ("night,light", "", "NIGHT LIGHT"),
        ("read,led", "", "READ LED"),
        ("read,seed", "", "READ READ SEED"),
        ("write,right", "--ignore-stress", "WRITE"),
        ("fight,light", "--require none", "start_not_in_dictionary"),
        ("light,x", "--require none", "target_not_in_dictionary"),
    ];
    for (query, options, expected) in cases {
        assert_eq!(solve_query(CMUDICT, query, &format!("--unit token {options}")), expected, "{query}");
    }
    assert_eq!(solve_query(CMUDICT, "rough,cuff", ""), "length_mismatch");
}

#[test]
fn a_word_is_shown_by_its_most_frequent_spelling_that_is_not_excluded() {
    let directory = TestDirectory::new(CMUDICT, "knight,light\n");
    let find_neighbours = |options| {
        directory.run_with_stdin(&format!("neighbours - -d words.txt --unit token {options}"), b"light\n").expect_rows()
    };
    directory.write("counts.txt", "night 50\nknight 7\nlight 20\nother 1\n").write("banned.txt", "knight\n");
    assert_eq!(find_neighbours(""), ["light,true,2,KNIGHT RIGHT,,,,"]);
    assert_eq!(find_neighbours("--counts counts.txt"), ["light,true,2,NIGHT RIGHT,20.0,2,28.5,1"]);
    assert_eq!(find_neighbours("--exclude banned.txt"), ["light,true,2,NIGHT RIGHT,,,,"]);
    assert_eq!(directory.solve("--unit token --exclude banned.txt"), ["knight,light,start_not_in_dictionary,,,"]);
}

#[test]
fn a_form_column_may_be_in_any_table() {
    let directory = TestDirectory::new("", "rough,cuff\n");
    let lists = [
        ("a.csv", "phon,freq,word\nrVf,3,rough\nkVf,2,cuff\nkvf,1,other\n", "--form-column phon"),
        ("b.tsv", "rough\tɹ ʌ f\ncuff\tk ʌ f\n", "--form-column 2 --unit token"),
        ("c.txt", "rough\t/ˈɹʌf/\ncuff\t/ˈkʌf/, /ˈkəf/\n", "--form-column 2 --unit ipa"),
        ("d.txt", "rough r ah f\ncuff k ah f\n", "--form-column 2 --unit token"),
        ("e.json", r#"[{"ipa": "ɹʌf", "text": "rough"}, {"ipa": "kʌf", "text": "cuff"}]"#, "--form-column ipa"),
    ];
    for (name, content, options) in lists {
        let rows = directory.write(name, content).run(&format!("solve queries.csv -d {name} {options}")).expect_rows();
        assert_eq!(rows, ["rough,cuff,found,2,1,rough cuff"], "{name}");
    }
    directory.run("solve queries.csv -d a.csv --form-column ipa").assert_exit(2, &["\"ipa\"", "--form-column"]);
}

#[test]
fn a_list_of_phrases_names_the_token_unit() {
    for words in ["K AE1 T\nB AE1 T\n", "k a t\nb a t\nb i t\nk i t\nt a b\n"] {
        TestDirectory::new(words, "").run("solve queries.csv -d words.txt").assert_exit(2, &["phrase", "--unit token"]);
    }
    let directory = TestDirectory::new("ice cream\n", "");
    directory
        .run("solve queries.csv -d words.txt --dictionary-format lines")
        .assert_exit(2, &["phrase", "--unit token"]);
    directory.run("find cold warm --ignore-stress").assert_exit(2, &["--unit token"]);
    directory.run("find cold warm --digraphs a").assert_exit(2, &["two or more letters"]);
}

#[test]
fn the_letter_options_change_the_hash() {
    let directory = TestDirectory::new("cold\ncord\n", "");
    directory.write("counts.csv", "word,count\ncord,2\n");
    let get_hash = |options| {
        directory.solve(&format!("--manifest run.json {options}"));
        serde_json::from_str::<serde_json::Value>(&directory.read("run.json")).unwrap()["dictionary"]["hash"]
            .to_string()
    };
    let options = [
        "",
        "--unit jamo",
        "--unit ipa",
        "--unit token",
        "--unit token --ignore-stress",
        "--digraphs ij",
        "--ignore-accents",
        "--counts counts.csv",
    ];
    assert_eq!(std::collections::HashSet::from(options.map(get_hash)).len(), options.len());
    assert_eq!(get_hash("--unit grapheme"), get_hash(""));
}

#[test]
fn joined_counts_rank_the_words() {
    let directory = TestDirectory::new("hot\ndot\nlot\ndog\nlog\ncog\n", "hot,cog\n");
    directory.write("counts.tsv", "Word\tFREQcount\nLot\t5\nlot\t4\nlog\t8\ndog\t7\n").write("plain.txt", "lot\nlog\n");
    assert_eq!(directory.solve("--counts counts.tsv --prefer common"), ["hot,cog,found,4,3,hot lot log cog"]);
    directory
        .run("solve queries.csv -d words.txt --counts counts.tsv --top 2")
        .assert_exit(0, &["--top 2 kept 2 of 6 words"]);
    directory.run("solve queries.csv -d words.txt --counts plain.txt").assert_exit(2, &["plain.txt", "no counts"]);
    directory.run("solve queries.csv -d words.txt --counts counts.tsv -o counts.tsv").assert_exit(2, &["would change"]);
}
