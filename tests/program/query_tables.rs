use crate::test_directory::{TEXTBOOK, TestDirectory, encode_utf16, gzip};

const EXPECTED_ROWS: [&str; 2] = ["found,5,4,hit hot dot dog cog", "found,2,1,dot lot"];

/// The answers alone, whatever other columns the table has.
#[track_caller]
fn solve_rows(name: &str, content: impl AsRef<[u8]>, options: &str) -> Vec<String> {
    let rows = TestDirectory::new(TEXTBOOK, "")
        .write(name, content)
        .run(&format!("solve {name} -d words.txt {options}"))
        .expect_rows();
    rows.iter().map(|row| row[row.rmatch_indices(',').nth(3).unwrap().0 + 1..].to_owned()).collect()
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, phrases: &[&str]) {
    TestDirectory::new(TEXTBOOK, "")
        .write("q.csv", content)
        .run("solve q.csv -d words.txt")
        .assert_exit(2, &["q.csv"])
        .assert_exit(2, phrases);
}

#[test]
fn tables_as_people_save_them() {
    let tables = [
        "start,target\nhit,cog\ndot,lot",
        "\u{FEFF}Start,TARGET\r\nhit,cog\r\ndot,lot\r\n",
        "start,target\rhit,cog\rdot,lot\r",
        "start;target;note\nhit;cog;a,b,c\ndot;lot;1,5\n",
        "target\tstart\ncog\thit\nlot\tdot\n",
        "source|target\nhit|cog\ndot|lot\n",
        "sep=;\nfrom;to\nhit;cog\ndot;lot\n",
        "Puzzles, from start to target\nExported,2027-01-05\n\"an open title\n,\nbegin,end\nhit,cog\n,\n\n , \ndot,lot\n",
        "# made by hand\nbeginWord,endWord\nhit,cog\ndot,lot\n",
        " start , target , note\n hit , \"cog\" , \"a, b\"\n\u{A0}dot,lot ,\n",
        "\"start\",\"target\"\n\"hit\",\"cog\"\n\"dot\",\"lot\"\n",
        ",start,target,\n,hit,cog,\n,dot,lot,,\n",
        "source,start,target,to\nweb,hit,cog,me\nbook,dot,lot,you\n",
        "start,target,note,note,\nhit,cog,5\" nail,,\ndot,lot\n",
        "```csv\nstart,target\nhit,cog\ndot,lot\n```\n",
        "hit,cog\ndot,lot\n",
        "hit cog\n dot   lot \n",
        "Ladders from start to target\nstart target\nhit cog\ndot lot\n",
    ];
    for table in tables {
        assert_eq!(solve_rows("q.csv", table, ""), EXPECTED_ROWS, "{table:?}");
    }
}

#[test]
fn ambiguous_input_is_refused_until_an_option_resolves_it() {
    let cases = [
        ("erstes,zweites\nhit,cog\ndot,lot\n", "--header", "--header"),
        ("a,b\nhit,cog\ndot,lot\n", "--header", "--header"),
        ("one,two,three\nhit,cog,x\ndot,lot,y\n", "--start-column", "--start-column one --target-column TWO"),
        ("x,hit,cog\ny,dot,lot\n", "--no-header", "--start-column 2 --target-column 3 --no-header"),
        ("from,to,begin,end\nhit,cog,1,2\ndot,lot,3,4\n", "--start-column", "--start-column from --target-column to"),
        ("hit:cog\ndot:lot\n", "--delimiter", "--delimiter :"),
        ("my,puzzles\nstart,target\nhit,cog\ndot,lot\n", "--header", "--header"),
    ];
    for (table, option, resolving_options) in cases {
        assert_refused(table, &["line", option]);
        assert_eq!(solve_rows("q.csv", table, resolving_options), EXPECTED_ROWS, "{table:?}");
    }
}

#[test]
fn a_query_is_never_dropped_as_a_header() {
    assert_eq!(solve_rows("q.csv", "hit,cog\ndot,lot\nhot,dot\nfrom,to\n", "").len(), 4);
    assert_eq!(solve_rows("q.csv", "from,to\nhit,cog\n", "--no-header"), ["length_mismatch,,,", EXPECTED_ROWS[0]]);
}

#[test]
fn errors_name_their_line() {
    assert_refused("start,target\nhit,cog\n\"dot,lot\nhot,dot\n", &["line 3", "quote"]);
    assert_refused("start,target\n\"hit,cog\ndot,lot\n\"hot\",\"dot\"\n", &["line 2", "quote"]);
    assert_refused("start,target\nhit,\"cog\ndot,lot\"\n", &["line 2", "quote"]);
    assert_refused("start,target\r\nhit,cog\r\n\r\ndot,lot,log\r\n", &["line 4", "more than"]);
    assert_refused(b"start,target\nhit,cog\nd\xF6t,lot\n", &["line 3", "--encoding"]);
    assert_refused(encode_utf16("start,target\n", u16::to_le_bytes), &["line 1", "--encoding"]);
    assert_refused("", &["empty"]);
    assert_refused("é", &["line 1", "--delimiter"]);
    assert_refused(format!("start,target\nhit,{}", "g".repeat(17 << 20)), &["line 2", "16 MiB"]);
    let many = format!("start,target,note\n{}", "hit,cog,\"two\nlines\"\n".repeat(150_000));
    assert_refused(many + "dot,lot,x,y\n", &["line 300002", "more than"]);
    TestDirectory::new(TEXTBOOK, "").run("solve absent.csv").assert_exit(2, &["absent.csv", "No such file"]);
}

#[test]
fn encodings_compression_and_standard_input() {
    let table = "start,target,né\nhit,cog,é\ndot,lot,\n";
    assert_eq!(solve_rows("q.csv.gz", gzip(table), ""), EXPECTED_ROWS);
    assert_eq!(solve_rows("q.csv.zst", zstd::encode_all(table.as_bytes(), 1).unwrap(), ""), EXPECTED_ROWS);
    assert_eq!(
        solve_rows("q.txt", encode_utf16(&format!("\u{FEFF}{table}").replace(',', "\t"), u16::to_le_bytes), ""),
        EXPECTED_ROWS
    );
    assert_eq!(
        solve_rows("q.csv", table.chars().map(|c| c as u8).collect::<Vec<_>>(), "--encoding latin1"),
        EXPECTED_ROWS
    );
    let directory = TestDirectory::new(TEXTBOOK, "");
    assert_eq!(
        directory.run_with_stdin("solve - -d words.txt", table.as_bytes()).expect_rows()[1],
        "dot,lot,,found,2,1,dot lot"
    );
    directory.run_with_stdin("solve - -d -", b"").assert_exit(2, &["only one input"]);
}

#[test]
fn a_header_alone_gives_the_full_schema() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    assert_eq!(
        directory.run("solve queries.csv --paths all").expect_stdout(),
        "start,target,status,length,steps,path,ladder_count,ladder_index\n"
    );
}
