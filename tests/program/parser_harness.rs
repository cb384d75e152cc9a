//! Gives any bytes to any of the parsers, and checks what must hold for all input. A fuzzer can call it too.

use std::fs;
use std::path::Path;

use word_ladder::{
    Dictionary, Error, InputFile, Keyword, ListOptions, QueryKind, QueryTable, ReadOptions, Result, ResultTable,
    Solver, Unit, WordOptions, read_counts,
};

/// What a file is read as.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    WordList,
    Lexicon,
    PatternList,
    Counts,
    /// A Hunspell affix file, then a line of `===`, then its stems.
    Hunspell,
    Queries(QueryKind),
    /// The second of two files of queries.
    Union,
    Results,
}

const RESULTS: &str = r#"{"start":"a","target":"b","status":"no_ladder"}
{"start":"c\u006fld","target":"cord","status":"found","steps":1,"path":["cold","cord"],"ladder_count":1}
{"start":"cord","target":"cold","status":"found","steps":1,"path":["cord","cold"],"ladder_count":1}"#;
const AFFIXES: &str = "SET UTF-8\nFLAG long\nAF 1\nAF AaBb\nICONV 1\nICONV ’ '\nNEEDAFFIX Zz\nPFX Aa Y 1\nPFX Aa 0 un [^u].\n\
    SFX Bb Y 2\nSFX Bb y ies/1 [^aeiou]y\nSFX Bb 0 s .\n===\n3\ncold/1\ncarry/1 po:verb\nand\\/or\n";

/// Each role, with a file's name and a valid content.
pub const SAMPLES: &[(Role, &str, &str)] = &[
    (Role::WordList, "w.js", "// Words\nconst WORDS = [\"cold\", 'cord',\n\"card\", \"ward\"];\n"),
    (Role::WordList, "w.json", r#"{"description": "Some words", "words": ["cold", "cord"]}"#),
    (Role::WordList, "w.json", r#"[{"word": "cold", "count": 12}, {"word": "cord", "count": 1.5}]"#),
    (Role::WordList, "w.dat", "* Words\ncold*3,1\ncord+,,2\ncard 1\nward\n"),
    (Role::WordList, "w.dict", ";;; CMUdict\ncold K OW1 L D\ncold(2) K OW1 L # rare\ngold G OW1 L D\n"),
    (Role::WordList, "w.txt", "각\n간\nijs\nété\nйод\nשָׁלוֹם\n/ˈt͡ʃiːp/\nK.AE1.T\n"),
    (Role::Lexicon, "w.csv", "word,form,count\ncheap,\"/ˈt͡ʃiːp/, /ʃiːp/\",3\nsheep,[ʃiːp],1\ncat,K AE1 T,2\n"),
    (Role::PatternList, "w.txt", "<w>cold</w> <w>cord</w>\n<w>card</w>\n"),
    (Role::Counts, "c.txt", "cold 1,200\ncord 30\ncard 2\n"),
    (Role::Hunspell, "w.dic", AFFIXES),
    (
        Role::Queries(QueryKind::Pairs),
        "q.json",
        r#"{"easy": [["cold", "cord"]], "hard": [{"start": "a", "target": "b"}]}"#,
    ),
    (
        Role::Queries(QueryKind::Pairs),
        "q.jsonl",
        "{\"start\":\"a\",\"target\":\"b\",\"n\":[{\"m\":-1.5e3}]}\n{\"n\":null}\n",
    ),
    (Role::Queries(QueryKind::Pairs), "q.csv", "start,target,note\ncold,cord,\"a \\\"b\\\"\"\n"),
    (Role::Queries(QueryKind::Words), "q.txt", "# Stimuli\ncold\nblick\n"),
    (Role::Queries(QueryKind::Ladders), "q.csv", "start,path\ncold,cold -> cord→card\ncold,\"['cold', 'cord']\"\n"),
    (Role::Queries(QueryKind::Ladders), "q.jsonl", "{\"path\":[\"cold\",null]}\n{\"path\":\"cold>cord\"}\n"),
    (Role::Union, "q.jsonl", "{\"From\":\"cold\",\"to\":\"cord\",\"ID\":1.5}\n"),
    (Role::Results, "r.jsonl", RESULTS),
    (Role::Results, "r.csv", "start,target,status,steps,path\ncold,cord,found,1.0,cold cord\n"),
];

/// Returns whether `content` was accepted. `variant` selects the unit and the other options for words.
pub fn exercise_parser(directory: &Path, role: Role, name: &str, variant: u8, content: &[u8]) -> bool {
    let options = WordOptions {
        unit: Unit::ALL[usize::from(variant) % Unit::ALL.len()],
        ignore_accents: variant & 4 != 0,
        ignore_stress: variant % 16 == 11,
        digraphs: Vec::from_iter((variant % 16 == 8).then(|| "ij".to_owned())),
        ..WordOptions::default()
    };
    let path = directory.join(name);
    fs::write(&path, content).unwrap();
    match read_file(&path, role, &options, content) {
        Ok(()) => true,
        Err(Error::Input { .. } | Error::Usage { .. }) => false,
        Err(error) => panic!("expected an input error: {error:?}"),
    }
}

fn read_file(path: &Path, role: Role, options: &WordOptions, content: &[u8]) -> Result<()> {
    let create_solver = || Solver::new(&Dictionary::new(&["cold", "cord"], options)?, Default::default());
    match role {
        Role::WordList => read_word_list(path, ListOptions::default(), options),
        Role::Lexicon => {
            read_word_list(path, ListOptions { form_column: Some("2".into()), ..Default::default() }, options)
        }
        Role::PatternList => {
            read_word_list(path, ListOptions { word_pattern: Some("<w>(.*?)<".into()), ..Default::default() }, options)
        }
        Role::Counts => read_counts(path, &ListOptions::default()).map(drop),
        Role::Hunspell => {
            let text = String::from_utf8_lossy(content);
            let (affixes, stems) = text.split_once("===\n").unwrap_or((&text, "1\ncold/1\n"));
            fs::write(path.with_extension("aff"), affixes).and_then(|()| fs::write(path, stems)).unwrap();
            read_word_list(path, ListOptions::default(), options)
        }
        Role::Queries(kind) => {
            let solver = create_solver()?;
            let table = QueryTable::open(path, &ReadOptions { kind, ..Default::default() }, solver.dictionary())?;
            let results = match kind {
                QueryKind::Words => solver.stream_neighbours(table, &[])?,
                QueryKind::Ladders => solver.check_table(table)?,
                _ => solver.solve_table(table),
            };
            let row_count: usize = results.collect()?.iter().map(|batch| batch.num_rows()).sum();
            assert!(row_count <= content.len());
            Ok(())
        }
        Role::Union => {
            let (solver, first_path) = (create_solver()?, path.with_file_name("first.csv"));
            fs::write(&first_path, "start,target,id\ncold,cord,7\n").unwrap();
            let files = InputFile::list(&[&first_path, path])?;
            let table = QueryTable::open_files(&files, &ReadOptions::default(), solver.dictionary())?;
            assert!(solver.solve_table(table).collect()?[0].num_rows() > 0);
            Ok(())
        }
        Role::Results => {
            let summary = ResultTable::open(path, &ReadOptions::default())?.summary()?;
            assert_eq!(summary.statuses.iter().map(|(_, count)| count).sum::<u64>(), summary.queries);
            Ok(())
        }
    }
}

/// Every word that the dictionary shows must be found again by that spelling.
fn read_word_list(path: &Path, list: ListOptions, options: &WordOptions) -> Result<()> {
    let (dictionary, _) = Dictionary::open(path, &list, options)?;
    let pairs = Vec::from_iter(dictionary.words().map(|word| (word, word)));
    let solver = Solver::new(&dictionary, Default::default())?;
    for (solution, (word, _)) in solver.solve(&pairs)?.iter().zip(&pairs) {
        assert_eq!(solution.steps(), Some(0), "{word:?}");
    }
    Ok(())
}
