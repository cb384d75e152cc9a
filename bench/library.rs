//! Times the Rust library: `cargo bench --bench library -- WORD_LIST QUERIES.csv`.
//!
//! Each line is a job and its best seconds of three. `corners.py` sets them beside the program's.

use std::hint::black_box;
use std::time::Instant;

use word_ladder::polars::df;
use word_ladder::{Dictionary, Output, QueryTable, Solver};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [list, queries] = &arguments[..] else { return Err("name a word list and a CSV file of queries".into()) };
    let pairs: Vec<(String, String)> = csv::Reader::from_path(queries)?
        .records()
        .map(|row| Ok(row.map(|row| (row[0].to_owned(), row[1].to_owned()))?))
        .collect::<Result<_>>()?;
    let (starts, targets): (Vec<String>, Vec<String>) = pairs.iter().cloned().unzip();
    let frame = df!("start" => starts, "target" => targets)?;
    let directory = tempfile::tempdir()?;

    // Like the program, each job loads the list and builds its graphs.
    let create_solver = || -> Result<Solver> {
        let (words, _) = Dictionary::open(list, &Default::default(), &Default::default())?;
        Ok(Solver::new(&words, Default::default())?)
    };
    let open_table = |solver: &Solver| QueryTable::open(queries, &Default::default(), solver.dictionary());

    time_job("solve, for the steps", || {
        Ok(create_solver()?.solve(&pairs)?.iter().filter_map(|item| item.steps()).max())
    })?;
    time_job("solve, for the ladders", || {
        Ok(create_solver()?.solve(&pairs)?.iter().filter_map(|item| item.ladder()).count())
    })?;
    time_job("solve_frame", || Ok(create_solver()?.solve_frame(&frame, &Default::default())?))?;
    time_job("solve_table", || {
        let solver = create_solver()?;
        Ok(solver.solve_table(open_table(&solver)?).collect()?)
    })?;
    time_job("solve_into", || {
        let solver = create_solver()?;
        let output = Output::create(directory.path().join("out.parquet"), Default::default(), &[])?;
        Ok(solver.solve_into(open_table(&solver)?, output)?.1.commit()?)
    })?;
    time_job("solve, 1,000 one by one", || {
        let solver = create_solver()?;
        pairs.chunks(1).take(1000).map(|item| Ok(solver.solve(item)?.get(0).steps())).collect::<Result<Vec<_>>>()
    })
}

fn time_job<T>(name: &str, job: impl Fn() -> Result<T>) -> Result<()> {
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        let start_time = Instant::now();
        black_box(job()?);
        best = best.min(start_time.elapsed().as_secs_f64());
    }
    println!("{name}\t{best}");
    Ok(())
}
