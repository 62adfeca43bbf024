use std::path::Path;

use super::*;

fn open(path: &Path) -> io::Result<SledDisk> {
    SledDisk::open(Folder::claim(path)?, 0)
}

/// sled's threads may hold its lock for a moment longer.
pub(super) fn reopen(path: &Path) -> SledDisk {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
    (0..500)
        .find_map(|_| open(path).inspect_err(|_| pause()).ok())
        .unwrap_or_else(|| open(path).unwrap())
}

fn values(disk: &dyn Disk) -> Vec<u8> {
    let mut values = Vec::new();
    let mut visit = |_: &[u8], value: &[u8]| {
        values.extend(value);
        true
    };
    disk.scan(&[], &[0xff], &mut visit).unwrap();
    values
}

#[test]
fn a_scan_sees_a_commit_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let disk = open(folder.path()).unwrap();
    let set_all = |value| disk.commit((0..100).map(|key| (vec![key], Some(vec![value]))).collect());
    set_all(0).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (1..30).try_for_each(set_all).unwrap());
        while !writer.is_finished() {
            let seen = values(&disk);
            assert_eq!(seen, [seen[0]; 100]);
        }
    });
}

#[test]
fn a_death_while_sled_writes_its_snapshot_is_no_damage() {
    for draft in [&[][..], &[7; 100]] {
        let folder = tempfile::tempdir().unwrap();
        open(folder.path()).unwrap().commit(vec![(vec![1], Some(vec![9]))]).unwrap();
        std::fs::write(folder.path().join("sled/snap.0000000000000100.generating"), draft).unwrap();
        assert_eq!(values(&reopen(folder.path())), [9]);
    }
}

#[test]
fn a_rewrite_keeps_what_is_committed_meanwhile_and_drops_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let disk = open(folder.path()).unwrap();
    let pair = |key: u8, value: &[u8]| (vec![key], Some(value.repeat(500)));
    disk.commit((1..=250).map(|key| pair(key, b"outdated")).collect()).unwrap();
    disk.commit((1..=250).map(|key| pair(key, b"standing")).collect()).unwrap();
    let steps = std::cell::Cell::new(0);
    let meanwhile = || {
        let step = steps.replace(steps.get() + 1) + 1;
        let writes =
            vec![pair(step, b"replaced"), (vec![20 + step], None), pair(251 - step, b"replaced")];
        disk.commit(writes).is_ok()
    };
    disk.rewrite(&[vec![100]..vec![110]], &meanwhile).unwrap();
    let steps = steps.get();
    assert!(steps > 2);
    disk.commit(vec![pair(251, b"at last!")]).unwrap();

    let kept =
        (1..=251).filter(|key| !(100..110).contains(key) && !(21..=20 + steps).contains(key));
    let expected = kept.flat_map(|key| match key {
        251 => b"at last!".repeat(500),
        _ if key <= steps || key > 250 - steps => b"replaced".repeat(500),
        _ => b"standing".repeat(500),
    });
    let expected: Vec<u8> = expected.collect();
    assert!(values(&disk) == expected);
    let log = std::fs::read(folder.path().join("sled/db")).unwrap();
    assert!(!log.windows(8).any(|bytes| bytes == b"outdated"));
    drop(disk);
    assert!(values(&reopen(folder.path())) == expected);
}

#[test]
fn a_death_at_any_step_of_a_rewrite_leaves_the_data() {
    for (from, to, draft) in [
        ("sled", "sled", "sled.new"),
        ("sled", "sled.old", "sled.new"),
        ("sled", "sled", "sled.old"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        open(folder.path()).unwrap().commit(vec![(vec![1], Some(vec![9]))]).unwrap();
        std::fs::rename(path(from), path(to)).unwrap();
        std::fs::create_dir(path(draft)).unwrap();
        assert_eq!(values(&LogReader::open(Folder::inspect(folder.path()).unwrap()).unwrap()), [9]);
        assert_eq!(values(&reopen(folder.path())), [9]);
        assert!(!path("sled.new").exists() && !path("sled.old").exists());
    }
}
