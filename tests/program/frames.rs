use word_ladder::polars::prelude::{AnyValue, DataFrame, DataType, df};
use word_ladder::{Dictionary, Paths, SolveOptions, Solver};

use crate::test_directory::{TEXTBOOK, TestDirectory};

fn solve_frame_rows(frame: &DataFrame, paths: Paths) -> DataFrame {
    let words = Dictionary::new(&Vec::from_iter(TEXTBOOK.lines()), &Default::default()).unwrap();
    let solver = Solver::new(&words, SolveOptions { paths, ..Default::default() }).unwrap();
    solver.solve_frame(frame, &Default::default()).unwrap()
}

fn format_csv(frame: &DataFrame, row: usize) -> String {
    let cell = |value: AnyValue| match value {
        AnyValue::Null => String::new(),
        AnyValue::List(words) => Vec::from_iter(words.str().unwrap().iter().flatten()).join(" "),
        other => other.str_value().into(),
    };
    Vec::from_iter(frame.columns().iter().map(|column| cell(column.get(row).unwrap()))).join(",")
}

#[test]
fn a_frame_gets_the_programs_rows() {
    let directory = TestDirectory::new(TEXTBOOK, "");
    directory.write("queries.csv", "steps,from,to\n1,HIT,cog\n2,,dot\n3,hot,cat\n4,lot,lot\n");
    let starts = [Some("HIT"), None, Some("hot"), Some("lot")];
    let frame = df!("steps" => [1, 2, 3, 4], "from" => starts, "to" => ["cog", "dot", "cat", "lot"]).unwrap();
    for paths in [Paths::None, Paths::One, Paths::All] {
        let results = solve_frame_rows(&frame, paths);
        let rows: Vec<_> = (0..results.height()).map(|row| format_csv(&results, row)).collect();
        assert_eq!(rows, directory.solve(&format!("--paths {paths}")));
        assert_eq!(results.get_column_names()[0], "input_steps");
        assert_eq!(solve_frame_rows(&frame.clear(), paths).schema(), results.schema());
    }
    assert_eq!(solve_frame_rows(&frame, Paths::One)["path"].dtype(), &DataType::List(DataType::String.into()));
}

#[test]
fn a_frame_of_several_chunks_keeps_its_order() {
    let ids = Vec::from_iter(0..140_000u32);
    let starts = Vec::from_iter(ids.iter().map(|id| ["hot", "dot", "dog"][*id as usize % 3]));
    let results =
        solve_frame_rows(&df!("target" => vec!["dog"; ids.len()], "start" => starts, "id" => ids).unwrap(), Paths::One);
    assert_eq!(results.height(), 140_000);
    assert_eq!(format_csv(&results, 0), "dog,hot,0,found,3,2,hot dot dog");
    assert_eq!(format_csv(&results, 139_999), "dog,dot,139999,found,2,1,dot dog");
}
