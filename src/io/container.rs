//! The memory limit of the container that the process runs in.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::engine::memory_limit::MemoryLimit;

impl MemoryLimit {
    /// The limit of this process's cgroup, if it is below the machine's memory. Unlike an explicit limit, it never
    /// changes the bytes of an output.
    pub fn read_container_limit() -> Option<Self> {
        static LIMIT: LazyLock<Option<MemoryLimit>> = LazyLock::new(MemoryLimit::read_cgroup_limit);
        *LIMIT
    }

    fn read_cgroup_limit() -> Option<Self> {
        let mut system =
            System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()))
                .ok()?;
        let process_id = sysinfo::get_current_pid().ok()?;
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[process_id]),
            false,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        let limits =
            system.process(process_id).and_then(sysinfo::Process::cgroup_limits).or_else(|| system.cgroup_limits())?;
        (limits.total_memory < system.total_memory()).then(|| Self::from_detected(limits.total_memory))
    }
}
