//! Processes that left their program's process group, as a daemon does.
//!
//! Linux hands them to this process once their parents are gone, and `/proc` lists them. Elsewhere they get
//! away.

use rustix::process::{self, Pid, Signal, WaitOptions};

use super::procfs::{self, Process};

/// A few daemons may be serving the program. More than this are litter.
const TOLERATED_DAEMONS: usize = 64;

pub struct Strays {
    /// The children that this process had before, as it may if a shell replaced itself with it.
    spared: Vec<Pid>,
}

impl Strays {
    pub fn adopt() -> Strays {
        #[cfg(target_os = "linux")]
        process::set_child_subreaper(Some(process::getpid())).ok();
        Strays { spared: children().map(|child| child.pid).collect() }
    }

    /// Ends the daemons, if there are many. Running programs are safe: a group's leader cannot leave its
    /// session.
    pub fn thin_out(&self) {
        let Some(own) = Process::read(process::getpid()) else { return };
        let daemons: Vec<Process> = self.adopted().filter(|child| child.session != own.session).collect();
        if daemons.len() > TOLERATED_DAEMONS {
            end(&daemons);
        }
    }

    /// Ends every new child, and then their children, which have become ours.
    pub fn end_all(&self) {
        while end(&Vec::from_iter(self.adopted())) > 0 {}
    }

    fn adopted(&self) -> impl Iterator<Item = Process> {
        children().filter(|child| !self.spared.contains(&child.pid))
    }
}

/// Kills and reaps children, and says how many.
fn end(children: &[Process]) -> usize {
    let killed: Vec<&Process> =
        children.iter().filter(|child| process::kill_process(child.pid, Signal::KILL).is_ok()).collect();
    killed.iter().filter(|child| process::waitpid(Some(child.pid), WaitOptions::empty()).is_ok()).count()
}

fn children() -> impl Iterator<Item = Process> {
    procfs::ids("/proc").filter_map(Process::read).filter(|process| process.parent == std::process::id())
}
