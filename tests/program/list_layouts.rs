//! Word lists in the layouts of well-known sources. Each is read exactly, or refused with a suggestion that works.

use crate::test_directory::{TestDirectory, create_zip};

const WORDS: [&str; 5] = ["card", "cold", "cord", "ward", "warm"];

#[test]
fn common_layouts_need_no_option() {
    for (name, content) in [
        (
            "w.js",
            "// Don't edit.\nimport x from 'y';\nexport const WORDS = [\n  \"cold\", // first\n  'cord',\n];\nconst MORE = new Set([\"card\", \"ward\", \"warm\"]);\n",
        ),
        (
            "w.py",
            "\"\"\"Five words.\"\"\"\n# 'a', 'b'\nWORDS = (\"cold\", \"cord\",\n  \"card\", \"ward\", \"warm\")\nprint(\"done\", \"now\")\n",
        ),
        ("w.txt", "['cold', 'cord', 'card', \\\n 'ward', 'warm']\n"),
        ("w.dat", "* A list\n* (5757,12)\ncold*3,1\ncord 2,,1\ncard+\nward\nwarm*30\n* End of file\n"),
        (
            "w.dict",
            ";;; A comment\ncold K OW1 L D\ncord K AO1 R D\ncord(2) K OW1 R D\ncard K AA1 R D # a note\nward W AO1 R D\nwarm W AO1 R M\n",
        ),
        ("w.txt", "cold\t/koʊld/\ncord\t/kɔɹd/\ncard\t/kɑɹd/\nward\t/wɔɹd/\nwarm\t/wɔɹm/\n"),
        ("w.txt", "cold koʊld\ncord kɔɹd\ncard kɑɹd\nward wɔɹd\nwarm wɔɹm\n"),
        ("w.json", r#"{"description": "Nouns.", "nouns": ["cold", "cord", "card", "ward", "warm"]}"#),
        ("w.json", r#"{"name": "set", "easy": ["cold", "cord"], "hard": ["card", "ward", "warm"]}"#),
        ("w.json", r#"{"c": ["cold", "cord", "card"], "w": ["ward", "warm"]}"#),
        ("w.txt", "card cold cord\nward warm\n"),
        ("w.txt", "cold 900\ncord\t8\ncard\t7\nward\t6\nwarm\t5\n"),
    ] {
        assert_eq!(
            TestDirectory::new("", "").write(name, content).list_words(&format!("-d {name}")),
            WORDS,
            "{content:?}"
        );
    }
    let archive = create_zip(&[("lists/words.csv", &format!("word\n{}", WORDS.join("\n")))]);
    assert_eq!(TestDirectory::new("", "").write("w.zip", archive).list_words("-d w.zip"), WORDS);
}

#[test]
fn following_the_suggested_pattern_gives_the_words() {
    for content in [
        "cold\ncord%\ncard#\nward=\nwarm+\n",
        "<cold>\n<cord>\n<card>\n<ward>\n<warm>\n",
        "add(\"cold\")\nadd(\"cord\")\nadd(\"card\")\nadd(\"ward\")\nadd(\"warm\")\n",
        "cold=kalt\ncord=Schnur\ncard=Karte\nward=Station\nwarm=warm\n",
        "{\"easy\": [\"cold\", \"cord\"],\n\"hard\": [\n\"card\",\n\"ward\",\n\"warm\"\n]}",
    ] {
        let directory = TestDirectory::new(content, "");
        let message =
            directory.run("find cold cord -d words.txt").assert_exit(2, &["words.txt", "--word-pattern"]).stderr;
        let pattern = message.rsplit('\'').nth(1).unwrap();
        assert_eq!(directory.list_words(&format!("-d words.txt --word-pattern {pattern}")), WORDS, "{message}");
    }
}

#[test]
fn a_few_odd_entries_are_words() {
    let words = ["3d", "and/or", "c++", "cold", "don't", "e.g.", "x-ray"];
    assert_eq!(TestDirectory::new(&words.join("\n"), "").list_words("-d words.txt"), words);
    let marked = TestDirectory::new("a*\nb*\nc*\nd*\n", "");
    marked.run("find a b -d words.txt").assert_exit(2, &["line 1", "\"a*\""]);
    assert_eq!(marked.list_words("-d words.txt --dictionary-format lines"), ["a*", "b*", "c*", "d*"]);
    marked.run("find a b -d words.txt --word-pattern (").assert_exit(2, &["invalid word pattern", "unclosed group"]);
}

#[test]
fn a_count_may_precede_its_word() {
    for (content, options) in [
        ("900\tcold\n817\tcord\n734\tcard\n", ""),
        ("5 card\n80 cord\n900 cold\n", ""),
        (
            "1.\tcold\t9,876,543\t65.4\n2.\tcord\t1,234,567\t8.1\n3.\tcard\t365,797\t2.4\n",
            "--word-column 2 --count-column 3",
        ),
        ("11\tcard\n12\tcord\n13\tcold\n", "--count-column 1"),
    ] {
        assert_eq!(
            TestDirectory::new(content, "").list_words(&format!("-d words.txt --top 2 {options}")),
            ["cold", "cord"],
            "{content:?}"
        );
    }
}

#[test]
fn a_label_is_not_a_count() {
    for content in
        ["11111 card\n11116 cold\n11121 cord\n", "9\tcard\n10\tcold\n11\tcord\n", "card,1\ncold,2\ncord,2\nward,4\n"]
    {
        let directory = TestDirectory::new(content, "");
        directory.run("find cold cord -d words.txt").assert_exit(0, &["labels, not counts"]);
        directory.run("find cold cord -d words.txt --top 2").assert_exit(2, &["requires ranks"]);
    }
}

#[test]
fn every_line_is_accounted_for() {
    let content = "My Words:\n\n# one\ncold\ncold\nCold\n\ncord\n# two\n\nice cream\ncard\n";
    let phrases = [
        "3 words from 6 entries",
        "skipped the title",
        "2 comment lines",
        "3 blank lines",
        "merged 1 repeat",
        "merged 1 case variant (see --case-sensitive)",
        "1 phrase",
    ];
    for line_end in ["\n", "\r\n"] {
        TestDirectory::new(&content.replace('\n', line_end), "")
            .run("find cold cord -d words.txt")
            .assert_exit(0, &phrases);
    }
}
