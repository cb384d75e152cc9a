//! The extension module behind the `word_ladder` package, which wraps these classes in its public interface.

mod analysis;
mod arguments;
mod columns;
mod errors;
mod objects;
mod pairs;
mod runtime;
mod solver;
mod tables;
mod words;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use crate::analysis::Analysis;
    #[pymodule_export]
    use crate::columns::arrange_columns;
    #[pymodule_export]
    use crate::solver::Solver;
    #[pymodule_export]
    use crate::tables::{Stream, Table};
    #[pymodule_export]
    use crate::words::Words;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
