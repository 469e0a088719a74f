//! A real limit on memory for some processes, with no swap: a control group of Linux. It needs root.

use std::{
    fs,
    path::{Path, PathBuf},
};

const ROOT: &str = "/sys/fs/cgroup";

pub struct Cgroup {
    folder: PathBuf,
    /// The benchmark's own group.
    home: PathBuf,
    is_v1: bool,
}

impl Cgroup {
    pub fn with_memory(bytes: u64) -> Self {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap();
        let path_after = |mark| groups.lines().find_map(|line| Some(line.split_once(mark)?.1));
        let v1 = path_after(":memory:/").map(|path| Path::new(ROOT).join("memory").join(path));
        let is_v1 = v1.is_some();
        let home = v1.unwrap_or_else(|| Path::new(ROOT).join(path_after("0::/").unwrap()));
        // In version 2, a group that holds processes cannot limit one inside it.
        let parent = if is_v1 { &home } else { home.parent().unwrap() };
        let folder = parent.join(format!("shopbot-bench-{}", std::process::id()));
        fs::create_dir(&folder).expect("making a control group needs root");
        let group = Self { folder, home, is_v1 };
        let limits = match is_v1 {
            true => [("memory.limit_in_bytes", bytes), ("memory.swappiness", 0)],
            false => [("memory.max", bytes), ("memory.swap.max", 0)],
        };
        for (name, value) in limits {
            fs::write(group.folder.join(name), value.to_string()).unwrap();
        }
        group
    }

    /// The processes that `start` spawns are in the group from their first byte, and so are their children.
    pub fn hold<T>(&self, start: impl FnOnce() -> T) -> T {
        let join = |group: &Path| {
            fs::write(group.join("cgroup.procs"), std::process::id().to_string()).unwrap();
        };
        join(&self.folder);
        let started = start();
        join(&self.home);
        started
    }

    /// The bytes that its processes hold. The page cache is left out, since Linux gives that up when pressed.
    pub fn held(&self) -> u64 {
        self.figure("memory.stat", if self.is_v1 { "rss" } else { "anon" })
    }

    /// How many of its processes were killed for lack of memory.
    pub fn kills(&self) -> u64 {
        self.figure(if self.is_v1 { "memory.oom_control" } else { "memory.events" }, "oom_kill")
    }

    fn figure(&self, file: &str, name: &str) -> u64 {
        let text = fs::read_to_string(self.folder.join(file)).unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap().parse().unwrap()
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        if let Err(error) = fs::remove_dir(&self.folder) {
            eprintln!("{} is left behind: {error}", self.folder.display());
        }
    }
}
