use crate::test_directory::{TestDirectory, generate_binary_words};

const WORDS: &str = "cat 10\ncot 30\ncut 5\ncoat 1\ndog 7\n";
const HEADER: &str = "is_listed,neighbours,neighbour_words,count,rank,neighbour_mean_count,higher_count_neighbours";

#[test]
fn words_and_nonwords_get_their_measures() {
    let directory = TestDirectory::new(WORDS, "");
    directory.write("stimuli.csv", "id,Word,count\n1,CAT,a\n2,cxt,b\n3,dog,c\n4,,d\n");
    let expected = format!(
        "id,Word,input_count,{HEADER}\n1,CAT,a,true,2,cot cut,10.0,2,17.5,1\n2,cxt,b,false,3,cat cot cut,,,15.0,3\n\
         3,dog,c,true,0,,7.0,3,,0\n4,,d,false,,,,,,\n"
    );
    assert_eq!(directory.run("neighbours stimuli.csv -d words.txt").expect_stdout(), expected);
    let rows = directory
        .run("neighbours stimuli.csv -d words.txt --moves substitute,insert-delete --metrics old20 --format jsonl")
        .expect_stdout();
    assert!(rows.contains(r#""neighbour_words":["coat","cot","cut"]"#) && rows.contains(r#""neighbour_words":[],"#));
    assert!(rows.contains(r#""neighbour_words":null"#) && rows.contains(r#""old20":null"#));
}

#[test]
fn a_plain_list_keeps_every_line() {
    let directory = TestDirectory::new(WORDS, "");
    let list_words = |name: &str, content: &str, options: &str| {
        let rows =
            directory.write(name, content).run(&format!("neighbours {name} -d words.txt {options}")).expect_rows();
        Vec::from_iter(rows.iter().map(|row| row.split(',').next().unwrap().to_owned()))
    };
    assert_eq!(list_words("a.txt", "word\ncxt\nice cream\ncat\ncot\n", ""), ["word", "cxt", "ice cream", "cat", "cot"]);
    assert_eq!(list_words("a.csv", "word\ncxt\nword\n", ""), ["cxt", "word"]);
    assert_eq!(list_words("b.csv", "probe,rt\ncxt,3\n", "--query-column probe"), ["cxt"]);
    assert_eq!(list_words("c.json", r#"["cxt", "cat"]"#, ""), ["cxt", "cat"]);
    directory.run("neighbours b.csv -d words.txt").assert_exit(2, &["--query-column"]);
    directory.run_with_stdin("neighbours - -d words.txt", b"word\ncat\n").assert_exit(2, &["--header"]);
}

#[test]
fn small_batches_and_parquet_give_the_same_rows() {
    let directory = TestDirectory::new(&generate_binary_words(7), "");
    directory.write("stimuli.csv", format!("word,id\n{}zzzzzzz,1\n,2\nzzzzzzz,3\n", generate_binary_words(7)));
    let run =
        |options: &str| directory.run(&format!("neighbours -d words.txt --metrics old20 {options}")).expect_stdout();
    let expected = run("stimuli.csv --format jsonl");
    assert!(expected.contains(r#""old20":1.65}"#));
    assert_eq!(run("stimuli.csv --format jsonl --small-thresholds --threads 3"), expected);
    run("stimuli.csv -o out.parquet");
    // A second run carries the lists of the first as they were read back.
    let rows = run("out.parquet --format jsonl");
    for (row, expected) in rows.lines().zip(expected.lines()) {
        let [row, expected] = [row, expected].map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        assert_eq!(row["input_neighbour_words"], expected["neighbour_words"]);
    }
    assert_eq!(rows.lines().count(), 131);
}

#[test]
fn a_missing_count_is_zero_and_keeps_the_others() {
    let directory = TestDirectory::new("", "");
    directory.write("lexicon.csv", "word,count\ncat,30\ncot,NA\ncut,#N/A\nbat,\n").write("stimuli.txt", "cot\n");
    let rows = directory.run("neighbours stimuli.txt -d lexicon.csv").expect_rows();
    assert_eq!(rows, ["cot,true,2,cat cut,0.0,2,15.0,1"]);
}
