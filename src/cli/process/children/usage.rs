//! What a running program takes of the machine.

use std::time::Duration;

/// A program's use of the machine at one moment. Outside Linux only its first process is seen, and only the
/// time and the memory of that.
#[derive(Default)]
pub struct Usage {
    pub processor_time: Duration,
    /// The bytes that are resident. On Linux it is the most so far, so that no peak falls between two looks.
    pub memory: u64,
    /// The bytes in files that it holds open, and that no folder lists.
    pub deleted_files: u64,
    pub threads: u64,
    /// Whether a thread has a processor, or is waiting for one.
    pub is_runnable: bool,
}

#[cfg(target_os = "linux")]
impl Usage {
    /// Sums over the process group with this number.
    pub fn of(group: u32) -> Usage {
        use std::fs;
        use std::os::unix::fs::MetadataExt;

        use nix::unistd::{Pid, getpgid};

        use super::procfs::{self, Process};

        // rustix has this call too, but takes it that no group is 0, as that of the kernel's threads is.
        let is_member = |pid: &rustix::process::Pid| {
            getpgid(Some(Pid::from_raw(pid.as_raw_pid()))) == Ok(Pid::from_raw(group.cast_signed()))
        };
        let mut usage = Usage::default();
        for Process { pid, processor_time, .. } in
            procfs::ids("/proc").filter(is_member).filter_map(Process::read)
        {
            // Each thread is asked, since the first knows no memory once it has ended.
            let mut kibibytes = 0;
            for thread in Vec::from_iter(procfs::ids(format!("/proc/{pid}/task"))) {
                let status = fs::read(format!("/proc/{pid}/task/{thread}/status")).unwrap_or_default();
                let status = String::from_utf8_lossy(&status);
                let field =
                    |name| status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
                kibibytes = field("VmHWM:").and_then(|size| size.parse().ok()).unwrap_or(kibibytes);
                usage.is_runnable |= field("State:") == Some("R");
                usage.threads += 1;
            }
            let open = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
            let open = open.filter_map(|link| fs::metadata(link.path()).ok());
            usage.deleted_files += open.filter(|file| file.nlink() == 0).map(|file| file.len()).sum::<u64>();
            usage.memory += kibibytes << 10;
            usage.processor_time += processor_time;
        }
        usage
    }
}

#[cfg(not(target_os = "linux"))]
impl Usage {
    pub fn of(leader: u32) -> Usage {
        use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

        let (mut system, pid) = (System::new(), Pid::from_u32(leader));
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        system.process(pid).map_or_else(Usage::default, |process| Usage {
            processor_time: Duration::from_millis(process.accumulated_cpu_time()),
            memory: process.memory(),
            ..Usage::default()
        })
    }
}
