//! A small ext4 file system in an image file.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::daemon::run;

/// It is unmounted when dropped, which also frees its loop device.
pub struct Mount(TempDir);

impl Mount {
    pub fn new(megabytes: u64) -> Self {
        let mount = Self(tempfile::tempdir().unwrap());
        File::create(mount.image()).unwrap().set_len(megabytes << 20).unwrap();
        fs::create_dir(mount.root()).unwrap();
        let options = ["-q", "-b", "4096", "-m", "0", "-E", "lazy_itable_init=0"];
        run(Command::new("mkfs.ext4").args(options).arg(mount.image()));
        mount.mount();
        mount
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("root")
    }

    pub fn data(&self) -> PathBuf {
        self.root().join("data")
    }

    /// Keeps only what has reached the device, by going on from a copy of the mounted image.
    pub fn cut_power(&self) {
        let copy = self.0.path().join("copy");
        run(Command::new("cp").arg("--sparse=always").arg(self.image()).arg(&copy));
        run(Command::new("umount").arg(self.root()));
        fs::rename(copy, self.image()).unwrap();
        self.mount();
    }

    fn image(&self) -> PathBuf {
        self.0.path().join("image")
    }

    /// The journal's own timer must not sync for the server, or write during a copy.
    fn mount(&self) {
        run(Command::new("mount")
            .args(["-o", "loop,commit=600"])
            .arg(self.image())
            .arg(self.root()));
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(self.root()).status();
    }
}
