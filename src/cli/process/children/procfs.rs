//! What Linux's `/proc` says of processes. Elsewhere it lists none.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

/// The unit of times in `/proc`, whatever the kernel's own tick is.
const TICK: Duration = Duration::from_millis(10);

/// The processes in `/proc`, or the threads in `/proc/PID/task`.
pub fn ids(folder: impl AsRef<Path>) -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

pub struct Process {
    pub pid: Pid,
    pub parent: u32,
    pub session: u32,
    /// That of all its threads, and of the children that it has waited for.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub processor_time: Duration,
}

impl Process {
    /// Reads `pid (name) state parent group session ...`. The name may hold any bytes.
    pub fn read(pid: Pid) -> Option<Process> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields = Vec::from_iter(stat.rsplit_once(')')?.1.split_whitespace());
        // The fields are numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u32>().ok();
        let processor_time = (14..=17).filter_map(field).map(|ticks| TICK * ticks).sum();
        Some(Process { pid, parent: field(4)?, session: field(6)?, processor_time })
    }
}
