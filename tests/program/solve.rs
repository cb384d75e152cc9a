use crate::test_directory::{TEXTBOOK, TestDirectory, generate_binary_words};

#[test]
fn the_textbook_problems() {
    let directory = TestDirectory::new(
        "POON\nPLEE\nSAME\nPOIE\nPLEA\nPLIE\nPOIN\nABCD\nEBAD\nEBCD\nXYZA\n",
        "TOON,PLEA\nABCV,EBAD\n",
    );
    assert_eq!(
        directory.solve(""),
        ["TOON,PLEA,found,7,6,TOON POON POIN POIE PLIE PLEE PLEA", "ABCV,EBAD,found,4,3,ABCV ABCD EBCD EBAD"]
    );
    assert_eq!(TestDirectory::new(TEXTBOOK, "hit,cog\n").solve("--paths none"), ["hit,cog,found,5,4"]);

    let directory = TestDirectory::new("hot\ndot\ndog\nlot\nlog\n", "hit,cog\n");
    assert_eq!(directory.solve(""), ["hit,cog,target_not_in_dictionary,,,"]);
    assert_eq!(directory.solve("--classic"), ["hit,cog,target_not_in_dictionary,0,0,"]);
    assert_eq!(directory.solve("--require none"), ["hit,cog,found,5,4,hit hot dot dog cog"]);
    assert_eq!(
        directory.solve("--require none --paths all"),
        ["hit,cog,found,5,4,hit hot dot dog cog,2,1", "hit,cog,found,5,4,hit hot lot log cog,2,2"]
    );
}

#[test]
fn every_row_gets_the_first_status_that_applies() {
    let directory = TestDirectory::new("hot\ndot\nzzz\n", ",dot\nhot\nhot,four\nhit,xxx\nhot,xxx\nhot,zzz\nhot,hot\n");
    let expected = [
        ",dot,missing_word,,,0",
        "hot,,missing_word,,,0",
        "hot,four,length_mismatch,,,0",
        "hit,xxx,start_not_in_dictionary,,,0",
        "hot,xxx,target_not_in_dictionary,,,0",
        "hot,zzz,no_ladder,,,0",
        "hot,hot,found,1,0,1",
    ];
    assert_eq!(directory.solve("--require both --paths none --count"), expected);
    assert_eq!(directory.solve("--classic")[6], "hot,hot,found,0,0,hot");
    directory
        .run("solve queries.csv -d words.txt")
        .assert_exit(0, &["7 queries", "1 found", "2 missing_word", "1 unlisted start"]);
    assert_eq!(directory.run("solve queries.csv -d words.txt --quiet").stderr, "");
}

#[test]
fn other_columns_are_carried_and_clashing_names_prefixed() {
    let directory = TestDirectory::new("null\ndull\nnan\nman\ntrue\ntree\n", "");
    directory.write("q.csv", "id,Status,target,start,input_status,path\n007,null,dull,null,\"a,\"\"b\"\"\n\",\n1e3,,man,nan,,\n2,,tree,true,,x\n");
    let expected = "id,input_input_Status,target,start,input_status,input_path,status,length,steps,path\n\
        007,null,dull,null,\"a,\"\"b\"\"\n\",,found,2,1,null dull\n1e3,,man,nan,,,found,2,1,nan man\n2,,tree,true,,x,found,2,1,true tree\n";
    assert_eq!(directory.run("solve q.csv -d words.txt").expect_stdout(), expected);
}

#[test]
fn a_letter_is_a_grapheme_cluster_in_any_script() {
    let directory = TestDirectory::new(
        "café\ncafe\nकिला\nकाला\n한국\n한글\nmaße\nmale\n",
        "CAFE,cafe\u{301}\nकिला,काला\n한국,한글\nmale,Maße\n",
    );
    let paths: Vec<_> =
        directory.solve("").iter().map(|row| row.split(",found,2,1,").nth(1).unwrap().to_owned()).collect();
    assert_eq!(paths, ["cafe café", "किला काला", "한국 한글", "male maße"]);
}

#[test]
fn words_are_spelled_as_listed() {
    let directory = TestDirectory::new("POLE\nPole\nPale\npale\nmale\n", "pole,MALE\nHole,pale\n");
    assert_eq!(directory.solve(""), ["pole,MALE,found,3,2,POLE pale male", "Hole,pale,found,3,2,Hole POLE pale"]);
    assert_eq!(
        directory.solve("--case-sensitive"),
        ["pole,MALE,target_not_in_dictionary,,,", "Hole,pale,found,4,3,Hole Pole Pale pale"]
    );
}

#[test]
fn turkish_lists_fold_the_turkish_way() {
    let directory = TestDirectory::new("kız\nkaz\ndiz\n", "KIZ,KAZ\nDİZ,KIZ\n");
    assert_eq!(directory.solve("--require both"), ["KIZ,KAZ,found,2,1,kız kaz", "DİZ,KIZ,no_ladder,,,"]);
    directory.run("solve queries.csv -d words.txt").assert_exit(0, &["Turkish"]);
    assert_eq!(directory.solve("--require both --locale none")[0], "KIZ,KAZ,start_not_in_dictionary,,,");
    assert_eq!(
        TestDirectory::new("KIZ\nKAZ\n", "kız,kaz\n").solve("--require both --locale tr"),
        ["kız,kaz,found,2,1,KIZ KAZ"]
    );
}

#[test]
fn a_ladder_may_be_of_any_length() {
    // Two letters take turns to count up, so that each word has only the next as a new neighbour.
    let letter = |number: u32| char::from_u32(0x4E00 + number).unwrap();
    let chain: Vec<String> =
        (0..3000).map(|index| String::from_iter([letter(index / 2), letter(index.div_ceil(2))])).collect();
    let directory = TestDirectory::new(&chain.join("\n"), &format!("{},{}\n", chain[0], chain[2999]).repeat(3));
    for strategy in ["auto", "pair", "starts", "targets", "start-lanes", "target-lanes"] {
        assert_eq!(
            directory.solve(&format!("--strategy {strategy}"))[2],
            format!("{},{},found,3000,2999,{}", chain[0], chain[2999], chain.join(" "))
        );
    }
}

#[test]
fn huge_path_counts_are_counted_without_listing() {
    let directory = TestDirectory::new(&generate_binary_words(15), &format!("{},{}\n", "a".repeat(15), "b".repeat(15)));
    let cells = |options: &str| {
        Vec::from_iter(directory.solve(options).iter().map(|row| Vec::from_iter(row.split(',').map(String::from))))
    };
    assert_eq!(cells("--count --paths none")[0][2..], ["found", "16", "15", "1307674368000"]);
    let (all, five) = (cells("--paths all"), cells("--paths all --max-paths 5"));
    assert_eq!((all.len(), &all[0][2][..], &all[0][5..]), (1, "too_many_ladders", &five[0][5..]));
    assert_eq!(Vec::from_iter(five.iter().map(|row| &row[7][..])), ["1", "2", "3", "4", "5"]);
    assert!(five.is_sorted_by(|a, b| a[5].split(' ').rev().lt(b[5].split(' ').rev())));
}

#[test]
fn one_query_may_span_several_batches() {
    let directory = TestDirectory::new(&generate_binary_words(9), "aaaaaaaaa,bbbbbbbbb\naaaaaaaaa,aaaaaaaab\n");
    let rows = directory.solve("--paths all");
    assert_eq!(rows.len(), 362_880 + 1);
    assert_eq!(
        rows.iter().map(|row| row.split(',').nth(5)).collect::<std::collections::HashSet<_>>().len(),
        rows.len()
    );
    assert!(rows[362_879].ends_with(",362880,362880"));
}

#[test]
fn moves_can_be_combined() {
    let directory = TestDirectory::new("book\nbok\ncat\nact\nacts\n", "book,bok\ncat,acts\nbooks,bo\n");
    let expected = [
        "book,bok,found,2,1,book bok,1,1",
        "cat,acts,found,3,2,cat act acts,1,1",
        "books,bo,found,4,3,books book bok bo,1,1",
    ];
    assert_eq!(directory.solve("--moves insert-delete,anagram --paths all --require none"), expected);
    assert_eq!(directory.solve("--moves anagram")[0], "book,bok,length_mismatch,,,");
    directory.run("solve queries.csv --moves swap").assert_exit(2, &["substitute, insert-delete, anagram"]);
}

#[test]
fn filters_report_word_counts_and_ranks_choose_ladders() {
    let directory = TestDirectory::new("hot 9\ndot 1\ndog 5\nlot 8\nlog 5\ncog 7\nParis 6\ncat's 6\n", "hit,cog\n");
    assert_eq!(directory.solve("--prefer common --count"), ["hit,cog,found,5,4,hit hot lot log cog,1"]);
    let run = directory
        .write("no.txt", "LOG\n")
        .run("solve queries.csv -d words.txt --top 6 --letters-only --lowercase-only --exclude no.txt");
    let notes = [
        "--top 6 kept 7 of 8 words, including ties",
        "--letters-only left 6",
        "--lowercase-only left 5",
        "--exclude left 4",
    ];
    assert_eq!(run.assert_exit(0, &notes).expect_rows(), ["hit,cog,no_ladder,,,"]);
    assert_eq!(
        directory.write("no.txt", "hit").solve("--exclude no.txt --require none"),
        ["hit,cog,start_not_in_dictionary,,,"]
    );
    assert_eq!(directory.write("no.txt", "").solve("--exclude no.txt --paths none"), ["hit,cog,found,5,4"]);
}

#[test]
fn ranks_are_never_guessed() {
    let directory = TestDirectory::new("hot\nlot\nlog\ncog\ndot\ndog\n", "hit,cog\n");
    for command in ["solve queries.csv --top 4", "solve queries.csv --prefer common", "pairs 1 --common 4"] {
        directory.run(&format!("{command} -d words.txt")).assert_exit(2, &["--ranked"]);
    }
    assert_eq!(directory.solve("--ranked --top 4"), ["hit,cog,found,5,4,hit hot lot log cog"]);
    directory.run("solve queries.csv --max-paths 2").assert_exit(2, &["--paths all"]);
}

#[test]
fn formulas_stay_text_and_read_back() {
    let directory = TestDirectory::new("-ing\n-ink\n'tis\n'tit\n", "");
    directory
        .write("q.csv", "start,target,=note\n-ing,'-ink,=1+1\n'tis,'tit,-3\n-ink,-ink,@SUM(A1)\n'tis,'tis,+1.5e3\n");
    let guarded = "start,target,'=note,status,length,steps,path\n'-ing,'-ink,'=1+1,found,2,1,'-ing -ink\n'tis,'tit,-3,found,2,1,'tis 'tit\n\
        '-ink,'-ink,'@SUM(A1),found,1,0,'-ink\n'tis,'tis,+1.5e3,found,1,0,'tis\n";
    assert_eq!(directory.run("solve q.csv -d words.txt").expect_stdout(), guarded);
    assert_eq!(
        directory.run("solve q.csv -d words.txt --raw-text").expect_rows()[0],
        "-ing,'-ink,=1+1,length_mismatch,,,"
    );
    directory.write("r.csv", guarded).run("solve q.csv -d words.txt -o r.parquet").expect_stdout();
    directory.run("diff r.csv r.parquet").assert_exit(0, &["no changes"]);
}
