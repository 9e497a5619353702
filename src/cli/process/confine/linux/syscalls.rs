//! The system calls that a confined program may make.
//!
//! They are listed, and not the forbidden ones, so that a call which a later kernel adds is refused too. Among
//! those left out are sockets, `ptrace`, `io_uring`, shared memory and `setsid`. No call takes effect that changes
//! a file in ways that Landlock does not govern: its length by name, its mode, its owner, its times or its attributes.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Landlock decides which files these reach.
#[rustfmt::skip]
const FILES: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd,
    SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_sendfile, SYS_copy_file_range, SYS_umask, SYS_execve,
];

#[rustfmt::skip]
const OWN_PROCESS: &[c_long] = &[
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier, SYS_futex,
    SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_restart_syscall, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getpgid,
    SYS_capget, SYS_getrusage, SYS_times, SYS_uname, SYS_sysinfo, SYS_getrandom,
];

/// The only sockets are the pairs with which an event loop wakes itself.
#[rustfmt::skip]
const WAITING: &[c_long] = &[
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_getitimer,
    SYS_setitimer, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_getsockname, SYS_getsockopt, SYS_sendto, SYS_recvfrom,
];

/// Older forms of the calls above, which ARM64 never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OF_THIS_PROCESSOR: &[c_long] = &[
    SYS_creat, SYS_dup2, SYS_pipe, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_time, SYS_alarm, SYS_pause,
    SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
];
/// This is `renameat`, which the crate `libc` does not name here.
#[cfg(target_arch = "aarch64")]
const OF_THIS_PROCESSOR: &[c_long] = &[38];

#[cfg(target_arch = "x86_64")]
const NEW_PROCESS: &[c_long] = &[SYS_clone, SYS_fork, SYS_vfork];
#[cfg(target_arch = "aarch64")]
const NEW_PROCESS: &[c_long] = &[SYS_clone];

#[cfg(target_arch = "x86_64")]
const MODE: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_chmod];
#[cfg(target_arch = "aarch64")]
const MODE: &[c_long] = &[SYS_fchmod, SYS_fchmodat];

/// What else a library carries over when it copies a file.
const METADATA: &[c_long] = &[SYS_utimensat, SYS_fchown, SYS_listxattr, SYS_llistxattr, SYS_flistxattr];

/// Holds this thread, and all that it starts or becomes, to the list.
pub fn restrict(is_compiler: bool) -> seccompiler::Result<()> {
    let whatever_the_arguments =
        |lists: &[&[c_long]]| lists.concat().into_iter().map(|call| (call, Vec::new()));
    // These succeed and do nothing, since to refuse them would fail a copy within the program's own folder.
    let ignored = whatever_the_arguments(&[METADATA, if is_compiler { &[] } else { MODE }]);
    apply(ignored.collect(), SeccompAction::Errno(0), SeccompAction::Allow)?;

    let mut allowed = BTreeMap::from_iter(with_some_arguments()?);
    allowed.extend(whatever_the_arguments(&[FILES, OWN_PROCESS, WAITING, OF_THIS_PROCESSOR, MODE, METADATA]));
    if is_compiler {
        allowed.extend(whatever_the_arguments(&[NEW_PROCESS]));
    }
    // With this error, libraries fall back on an older call, as from `clone3` to `clone`.
    apply(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS.cast_unsigned()))
}

/// Adds a filter. A call takes effect only if every filter allows it.
fn apply(
    calls: BTreeMap<c_long, Vec<SeccompRule>>,
    for_those: SeccompAction,
    for_others: SeccompAction,
) -> seccompiler::Result<()> {
    let filter = SeccompFilter::new(calls, for_others, for_those, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// The calls that are allowed if one of their rules holds.
fn with_some_arguments() -> Result<Vec<(c_long, Vec<SeccompRule>)>, BackendError> {
    let own_pid = [std::process::id().cast_signed()];
    let ioctls = [FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, TCGETS].map(|request| request as c_int);
    let fcntls = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW];
    Ok(vec![
        #[cfg(target_arch = "x86_64")]
        (SYS_open, truncates_only_for_writing(1)?),
        (SYS_openat, truncates_only_for_writing(2)?),
        (SYS_clone, vec![has_bits(0, CLONE_THREAD, CLONE_THREAD)?]),
        (SYS_kill, is_one_of(0, &own_pid)?),
        (SYS_tgkill, is_one_of(0, &own_pid)?),
        (SYS_tkill, is_one_of(0, &own_pid)?),
        (SYS_prlimit64, is_one_of(0, &[0])?),
        (SYS_prctl, is_one_of(0, &[PR_SET_NAME, PR_GET_NAME])?),
        (SYS_ioctl, is_one_of(1, &ioctls)?),
        // `F_SETOWN` would have the kernel signal another process.
        (SYS_fcntl, is_one_of(1, &fcntls)?),
        // One of a pair for datagrams could still send to any address.
        (SYS_socketpair, vec![has_bits(1, !(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM)?]),
    ])
}

/// `O_RDONLY | O_TRUNC` empties a file, and Landlock before Linux 6.2 takes it for reading.
fn truncates_only_for_writing(flags: u8) -> Result<Vec<SeccompRule>, BackendError> {
    let cases = [(O_TRUNC, 0), (O_WRONLY | O_RDWR, O_WRONLY), (O_WRONLY | O_RDWR, O_RDWR)];
    cases.into_iter().map(|(mask, bits)| has_bits(flags, mask, bits)).collect()
}

fn is_one_of(argument: u8, values: &[c_int]) -> Result<Vec<SeccompRule>, BackendError> {
    values.iter().map(|&value| has_bits(argument, !0, value)).collect()
}

fn has_bits(argument: u8, mask: c_int, bits: c_int) -> Result<SeccompRule, BackendError> {
    let [mask, bits] = [mask, bits].map(|value| u64::from(value.cast_unsigned()));
    SeccompRule::new(vec![SeccompCondition::new(
        argument,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::MaskedEq(mask),
        bits,
    )?])
}
