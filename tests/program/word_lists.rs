use crate::test_directory::{TestDirectory, encode_utf16, gzip};

const WORDS: [&str; 4] = ["card", "cold", "cord", "word"];

/// The words that the program takes from a list, in lower case.
#[track_caller]
fn words(name: &str, content: impl AsRef<[u8]>, options: &str) -> Vec<String> {
    let directory = TestDirectory::new("", "");
    directory.write(name, content).run(&format!("analyze -d {name} -o out --format csv {options}")).assert_code(0);
    directory.read("out/words.csv").lines().skip(1).map(|row| row.split(',').next().unwrap().to_lowercase()).collect()
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, phrases: &[&str]) {
    TestDirectory::new("", "")
        .write(name, content)
        .run(&format!("find cold cord -d {name}"))
        .assert_exit(2, &[name])
        .assert_exit(2, phrases);
}

#[test]
fn lists_as_people_save_them() {
    let lists = [
        ("w.txt", "word\ncold\ncord\ncard"),
        ("w.csv", "cord\ncard\ncold\nword\n\u{FEFF}"),
        ("w.txt", "\u{FEFF}word\r\ncold\r\n\r\n  cord \r\ncard\r\nCOLD\r\n"),
        ("w.txt", "word\rcold\rcord\rcard\r"),
        ("w.txt", "# my words, sorted\nword\ncold # brr\n\n#cord\ncord\ncard\n"),
        ("w.txt", "Scrabble Words (2019). 279,496 words. Words only.\r\n\r\nCARD\r\nCOLD\r\nCORD\r\nWORD\r\n"),
        (
            "w.txt",
            "Scrabble Words (2019) with definitions.\n\nCARD\tto comb [v]\nCOLD\t\"chilly\", brr\nCORD\ta rope\nWORD\tto say\n",
        ),
        ("w.txt", "Scrabble words, with definitions\n\nCARD to comb, as wool\nCOLD chilly\nCORD a rope\nWORD to say\n"),
        ("w.txt", "Vocabulary\n==========\nword\ncold\ncord\ncard\n"),
        ("w.txt", "Vocabulary\n\nword\ncold\ncord\ncard\n"),
        ("w.txt", "word\n\ncold\ncord\ncard\n"),
        ("w.txt", "My list\n\nWord a unit\nCold not warm\nCord a rope\nCard stiff paper\n"),
        ("w.txt", "Words:\nword\ncold\ncord\ncard\n"),
        ("w.txt", "4\nword\ncold\ncord\ncard\n"),
        ("w.txt", "word\nice cream\ncold\ncord\ncatch 22\ncard\n"),
        ("w.txt", "word - a unit\ncold - chilly\nice cream - a dessert\ncord - rope\ncard - stiff paper\n"),
        ("w.txt", "word: a unit\ncold: chilly\ncord: rope\ncard: stiff paper\n"),
        ("w.txt", "word a unit of language\ncold having little heat\ncord a thin rope\ncard stiff paper\n"),
        ("w.txt", "word noun\ncold adj\ncord noun\ncard noun\n"),
        ("w.txt", "1. word\n2. cold\n3. cord\n4. card\n"),
        ("w.txt", "word, cold,cord , \"card\"\n"),
        ("w.txt", "\"word\",\n\"cold\",\n\"cord\",\n\"card\"\n"),
        ("w.txt", "[\"word\", \"cold\",\n\"cord\", \"card\"]"),
        ("w.csv", "word,cold,cord,card"),
        ("w.csv", "word\nword\ncold\ncord\ncard\n"),
        ("w.csv", "cold\nword\ncord\ncard\n"),
        ("w.csv", "My list of words\n\nid;Word;Definition\n1;word;\"a\nunit\"\n2;cold;\n3;cord;rope\n;;\n4;card;x\n"),
        ("w.csv", "word,a unit of language\ncold,having little heat\ncord,\"rope, thin\"\ncard,stiff paper\n"),
        ("w.tsv", "definition\tword\nunit\tword\nchilly\tcold\nrope\tcord\npaper\tcard\n"),
        ("w.dic", "4\nword/SM\ncold\n\ta comment\ncord/GD po:noun\ncard st:card\n"),
        ("w.txt", "4\nword/SM\ncold\ncord/GD\ncard\n"),
        ("w.json", r#"["word", "cold", null, "cord", "card", "ice cream"]"#),
        ("w.json", r#"{"word": "a unit", "cold": "chilly", "cord": "rope", "card": "paper"}"#),
        ("w.json", r#"{"name": "mine", "words": ["word", "cold", "cord", "card"]}"#),
    ];
    for (name, content) in lists {
        assert_eq!(words(name, content, ""), WORDS, "{content:?}");
    }
}

#[test]
fn counts_give_ranks() {
    let lists = [
        ("w.txt", "rare 1\nword 1200\ncold 30\ncord 30\ncard 9\nice cream 70\n", ""),
        ("w.txt", "word count\nrare 1 adj\nword 1,200 n\ncold 30 adj\ncord 30 n\ncard 9 n\n", ""),
        ("w.txt", "word 5\nrare 4\nCard 3\ncard 3\ncold 7\ncord 8\n", ""),
        ("w.txt", "   1200 word\n      1 rare\n     30 cold\n     30 cord\n      9 card\n", ""),
        ("w.txt", "word\t1200\nrare\t1\ncold\t30\ncord\t30\ncard\t9\n", ""),
        ("w.csv", "word,count\nword,5\nrare,1\ncold,4\ncord,3\ncard,2\nTotal,15\n", ""),
        ("w.csv", "word,1200\nrare,1\ncold,30\ncord,30\ncard,9\n", ""),
        ("w.csv", "rank,word,frequency\n5,rare,1\n1,word,\"1,200\"\n2,cold,30\n2,cord,30\n4,card,9\n", ""),
        ("w.csv", "Wort;Anzahl\nrare;0,1\nword;1,200\ncold;0,9\ncord;0,9\ncard;0,5\n", "--count-column anzahl"),
        ("w.csv", "selten,rare,1\nWort,word,9\nkalt,cold,9\nSeil,cord,9\nKarte,card,9\n", "--word-column 2"),
        ("w.json", r#"{"rare": 1, "word": 1200, "cold": 1.234, "cord": 30, "card": 9}"#, ""),
        (
            "w.json",
            r#"[{"word": "rare", "count": 1}, {"word": "word", "count": 5}, {"word": "cold", "count": 5},
            {"word": "cord", "count": 5}, {"word": "card", "count": 5}]"#,
            "",
        ),
    ];
    for (name, content, options) in lists {
        assert_eq!(words(name, content, &format!("--top 4 {options}")), WORDS, "{content:?}");
    }
    let directory = TestDirectory::new("cold 1.234\ncord 987\n", "");
    directory.run("find cold cord -d words.txt").assert_exit(0, &["ambiguous count"]);
    directory.run("find cold cord -d words.txt --top 1").assert_exit(2, &["line 1", "ambiguous count"]);
}

#[test]
fn ambiguous_input_is_refused_until_an_option_resolves_it() {
    let cases = [
        ("w.txt", "word cold\ncord card\n", "--dictionary-format", "--dictionary-format list"),
        (
            "w.txt",
            "word Wort\ncold kalte\ncord Schnur\ncard Karte\n",
            "--dictionary-format",
            "--dictionary-format fields",
        ),
        ("w.csv", "word,cold\ncord,card\n", "--word-column", "--dictionary-format list"),
        ("w.csv", "en,de\nword,Wort\ncold,kalt\ncord,Seil\ncard,Karte\n", "--word-column", "--word-column en"),
        ("w.csv", "Wort\nword\ncold\ncord\ncard\n", "--word-column", "--word-column Wort"),
        ("w.json", r#"{"easy": ["word", "cold", "cord", "card"]}"#, "--word-column", "--word-column easy"),
    ];
    for (name, content, option, resolving_options) in cases {
        assert_refused(name, content, &[option]);
        assert_eq!(words(name, content, resolving_options), WORDS, "{content:?}");
    }
}

#[test]
fn encodings_and_compression() {
    let text = "blå\nblä\n";
    let marked = format!("\u{FEFF}{text}");
    for (name, content) in [
        ("w.txt.gz", [gzip("blå\n"), gzip("blä\n")].concat()),
        ("w.zst", zstd::encode_all(text.as_bytes(), 1).unwrap()),
        ("le", encode_utf16(&marked, u16::to_le_bytes)),
        ("be", encode_utf16(&marked, u16::to_be_bytes)),
    ] {
        assert_eq!(words(name, content, ""), ["blä", "blå"]);
    }
    assert_refused("w.txt", b"bla\nbl\xE5\n", &["line 2", "--dictionary-encoding"]);
    assert_refused("w.txt", encode_utf16("bla\n", u16::to_le_bytes), &["line 1", "--dictionary-encoding"]);
    assert_refused("w.txt.gz", &gzip(text)[..15], &["incomplete deflate stream"]);
    assert_eq!(words("w.txt", b"bl\xE4\nbl\xE5\n", "--dictionary-encoding latin-1"), ["blä", "blå"]);
    TestDirectory::new("", "").run_with_stdin("find blå blä -d -", text.as_bytes()).assert_exit(0, &["1 step"]);
}

#[test]
fn a_parquet_column() {
    let directory = TestDirectory::new(&WORDS.join("\n"), "");
    directory.run("analyze -d words.txt -o first").expect_stdout();
    assert_eq!(words("w.parquet", directory.read_bytes("first/words.parquet"), ""), WORDS);
    assert_eq!(
        words("w.parquet", directory.read_bytes("first/words.parquet"), "--count-column neighbours --top 1"),
        ["cord"]
    );
}

#[test]
fn the_run_accounts_for_every_entry() {
    let directory = TestDirectory::new("cold\nCold\ncord\ncard\nice cream\n", "");
    directory
        .run("find cold card -d words.txt")
        .assert_exit(0, &["3 words from 5 entries", "merged 1", "skipped 1 phrase"]);
    directory.write("w.dic", "2\ncold/Y\ncord\n").run("find cold cord -d w.dic").assert_exit(0, &["stems only"]);
}

#[test]
fn unusable_lists() {
    for empty in ["", "\n\n", "# nothing yet\n"] {
        assert_refused("w.txt", empty, &["no words"]);
    }
    assert_refused("w.csv", "word\n", &["no words"]);
    assert_refused("w.json", "[\"cold\",\n\"cord\"", &["line 2", "JSON"]);
    assert_refused("w.json", "[\"cold\", 5]", &["entry 2"]);
    assert_refused("w.csv", "word,count\ncold,1\n\"cord,2\ncard,3\n", &["line 3", "quote"]);
    assert_refused("w.csv", "word,count\ncold,1\ncord,1,200\ncard,3\n", &["line 3", "more than"]);
    assert_refused("w.txt", format!("cold\n{}\n", "a".repeat(10_001)), &["line 2", "10000 letters"]);
    let directory = TestDirectory::new("", "");
    directory.run("find cold cord -d absent.txt").assert_exit(2, &["absent.txt", "No such file"]);
    std::fs::File::create(directory.path("huge.txt")).unwrap().set_len(2 << 30).unwrap();
    directory.run("find cold cord -d huge.txt").assert_exit(2, &["1 GiB"]);
}

#[test]
fn long_words_and_huge_buckets_are_within_the_limits() {
    let long = |last| format!("{}{last}", "a".repeat(9_999));
    let bucket: String = (0x20000..0x2A000).filter_map(char::from_u32).map(|letter| format!("x{letter}\n")).collect();
    let directory = TestDirectory::new(
        &format!("{}\n{}\n{bucket}", long('b'), long('c')),
        &format!("{},{}\nx𠀀,x𠀁\n", long('b'), long('c')),
    );
    assert!(
        directory
            .solve("--paths none --moves substitute,insert-delete,anagram")
            .iter()
            .map(|row| row.ends_with(",found,2,1"))
            .eq([true; 2])
    );
}
