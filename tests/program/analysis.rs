use std::collections::BTreeSet;

use crate::test_directory::{TEXTBOOK, TestDirectory, generate_binary_words};

const WORDS: &str = "hot\ndot\ndog\nlot\nlog\ncog\nhit\nzip\nat\nit\n";

#[test]
fn reach_is_nearest_first() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    let expected = "word,steps,path\nhot,0,hot\ndot,1,hot dot\nlot,1,hot lot\ndog,2,hot dot dog\nlog,2,hot lot log\n";
    assert_eq!(directory.run("reach hot -d words.txt --max-steps 2").expect_stdout(), expected);
    assert_eq!(directory.run("reach hit -d words.txt --max-steps 1").expect_rows(), ["hot,1,hit hot"]);
    directory.run("reach hit -d words.txt --require both").assert_exit(2, &["not in the dictionary"]);
}

#[test]
fn the_tables_of_an_analysis() {
    let directory = TestDirectory::new(WORDS, "");
    directory.run("analyze -d words.txt -o out --format csv --edges").assert_exit(0, &["diameter"]);
    let lengths = "letters,words,edges,components,isolated,largest_component,diameter,path\n2,2,1,1,0,2,1,at it\n3,8,9,2,1,7,4,cog dog dot hot hit\n";
    assert_eq!(directory.read("out/lengths.csv"), lengths);
    let components = "component,letters,words,edges,diameter,radius,path\n1,2,2,1,1,1,at it\n2,3,7,9,4,2,cog dog dot hot hit\n3,3,1,0,0,0,zip\n";
    assert_eq!(directory.read("out/components.csv"), components);
    assert_eq!(directory.read("out/distances.csv"), "letters,steps,pairs\n2,1,1\n3,1,9\n3,2,8\n3,3,3\n3,4,1\n");
    let words = directory.read("out/words.csv");
    let header = "word,letters,neighbours,component,eccentricity,mean_steps,is_cut_word,count,rank,\
                  neighbour_mean_count,higher_count_neighbours,clustering,core_number";
    assert!(words.starts_with(&format!("{header}\nat,2,1,1,1,1.0,false,,,,,,1\n")));
    assert!(words.contains("\nhot,3,3,2,3,1.6666666666666667,true,,,,,0.3333333333333333,2\n"));
    assert!(words.ends_with("\nzip,3,0,3,0,,false,,,,,,0\n"));
    assert!(directory.read("out/edges.csv").starts_with("source,target\nat,it\ncog,dog\ncog,log\n"));

    directory.run("analyze -d words.txt -o out --format csv --moves substitute,insert-delete").expect_stdout();
    assert!(directory.read("out/lengths.csv").ends_with("path\n,10,11,2,1,9,6,at it hit hot dot dog cog\n"));
}

#[test]
fn an_analysis_replaces_only_its_own_files() {
    let directory = TestDirectory::new(WORDS, "");
    directory
        .write("out/notes.txt", "mine")
        .write("out/edges.tsv", "mine")
        .run("analyze -d words.txt -o out --format csv --edges")
        .expect_stdout();
    directory.run("analyze -d words.txt -o out").expect_stdout();
    let files = [
        "components.parquet",
        "distances.parquet",
        "edges.tsv",
        "lengths.parquet",
        "notes.txt",
        "report.html",
        "words.parquet",
    ];
    assert_eq!(directory.list("out"), files);

    let report = directory.read("out/report.html");
    directory.run("analyze -d absent.txt -o out --format csv").assert_exit(2, &["cannot read absent.txt"]);
    directory.run("analyze -d words.txt -o out --format tsv --edges").assert_exit(2, &["edges.tsv", "would be lost"]);
    assert_eq!((directory.list("out"), directory.read("out/report.html")), (files.map(String::from).into(), report));
}

#[test]
fn the_report_escapes_words() {
    let directory = TestDirectory::new("<b>&\n<i>&\n", "");
    directory.run("analyze -d words.txt -o out").expect_stdout();
    let report = directory.read("out/report.html");
    assert!(report.contains("&#60;<mark>i</mark>&#62;&#38;"));
    assert!(!report.contains("<b>"));
    assert!(!report.contains("<i>"));
}

#[test]
fn pairs_are_distinct_solvable_and_repeatable() {
    let directory = TestDirectory::new("", "");
    let pairs = |options: &str| {
        directory
            .run(&format!("pairs 300 --letters 4..5 --steps 3..6 --unique --common 20000 {options}"))
            .expect_stdout()
    };
    let first = pairs("--seed 1");
    assert!(first == pairs("--seed 1 --threads 1"));
    assert!(first != pairs("--seed 2"));

    let rows =
        directory.write("pairs.csv", &first).run("solve pairs.csv --paths none --count --require both").expect_rows();
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.split(',').collect()).collect();
    assert!(rows.iter().all(|row| row[2] == row[5]
        && ("3"..="6").contains(&row[2])
        && row[6] == "1"
        && (4..=5).contains(&row[0].chars().count())));
    assert_eq!(rows.iter().map(|row| BTreeSet::from([row[0], row[1]])).collect::<BTreeSet<_>>().len(), 300);
    assert!(rows.iter().map(|row| row[0]).collect::<BTreeSet<_>>().len() > 250);
}

#[test]
fn too_few_pairs_is_an_error() {
    let directory = TestDirectory::new(WORDS, "");
    assert_eq!(directory.run("pairs 4 -d words.txt --steps 3..").expect_rows().len(), 4);
    directory.run("pairs 5 -d words.txt --steps 3..").assert_exit(2, &["only 4 pairs"]);
    directory.run("pairs 5 --steps 6..3").assert_exit(2, &["low to high"]);
}

#[test]
fn letters_restrict_the_graph_and_not_old20() {
    let words: String = (1..=6).map(generate_binary_words).collect();
    let directory = TestDirectory::new(&words, "");
    let analyze = |options: &str| {
        let options = format!("--format csv --moves insert-delete --metrics old20,betweenness {options}");
        directory.run(&format!("analyze -d words.txt -o out {options}")).assert_code(0);
        directory.read("out/words.csv")
    };
    let (whole, restricted) = (analyze("--threads 1"), analyze("--letters 1..2"));
    assert!(directory.read("out/report.html").contains("<title>Word ladders in words.txt (1 to 2 letters)</title>"));
    assert_eq!(analyze("--threads 3"), whole);
    assert!(restricted.lines().next().unwrap().ends_with("core_number,betweenness,old20"));
    assert_eq!(restricted.lines().nth(1).unwrap(), "a,1,3,1,3,1.6,true,,,,,0.0,2,4.5,2.2");
    assert!(whole.lines().nth(1).unwrap().ends_with(",2.2") && restricted.lines().count() == 7);
    directory.run("analyze -d words.txt -o out --letters 9").assert_exit(2, &["--letters"]);
}
