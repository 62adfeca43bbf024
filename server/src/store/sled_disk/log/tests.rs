//! The reader against sled itself, on logs that are whole, torn and damaged.

use std::path::PathBuf;

use rollbook_protocol::Hash;
use rollbook_protocol::game::Bot;
use tempfile::TempDir;

use super::*;
use crate::store::SledDisk;
use crate::store::disk::END_OF_KEYS;
use crate::store::sled_disk::tests::reopen;

type Pairs = BTreeMap<Vec<u8>, Vec<u8>>;

fn all(disk: &dyn Disk) -> Pairs {
    let mut pairs = Pairs::new();
    disk.scan(&[], END_OF_KEYS, &mut |key, value| pairs.insert(key.into(), value.into()).is_none())
        .unwrap();
    pairs
}

/// Runs of keys come and go, so that leaves split and merge, and segments are reused.
fn churn(disk: &SledDisk, chance: &mut Bot, commits: usize) {
    for _ in 0..commits {
        let (group, removes, bytes) =
            (chance.below(12) as u8, chance.below(3) == 0, chance.below(1500));
        let writes = (0..chance.below(60) as u8).map(|index| {
            (vec![b'e', group, index, 0], (!removes).then(|| vec![chance.below(256) as u8; bytes]))
        });
        disk.commit(writes.collect()).unwrap();
    }
}

/// A copy of a folder that sled has open, to be harmed.
struct Copy(TempDir);

impl Copy {
    fn of(folder: &Path) -> Self {
        let copy = tempfile::tempdir().unwrap();
        fs::create_dir(copy.path().join("sled")).unwrap();
        let files = fs::read_dir(folder.join("sled")).unwrap().map(|file| file.unwrap().path());
        for file in files.filter(|file| file.is_file()).chain([folder.join("FORMAT")]) {
            fs::copy(&file, copy.path().join(file.strip_prefix(folder).unwrap())).unwrap();
        }
        Self(copy)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("sled").join(name)
    }

    fn overwrite(&self, offset: usize, bytes: &[u8]) {
        File::options()
            .write(true)
            .open(self.file("db"))
            .unwrap()
            .write_all_at(bytes, offset as u64)
            .unwrap();
    }

    fn read(&self) -> LogReader {
        LogReader::open(Folder::inspect(self.0.path()).unwrap()).unwrap()
    }
}

#[test]
fn a_sound_log_reads_as_sled_reads_it_with_or_without_its_dead_segments() {
    let (folder, chance, mut punched) =
        (tempfile::tempdir().unwrap(), &mut Bot::new(Hash::ZERO), 0);
    let mut expected = Pairs::new();
    for round in 0..6 {
        let disk = reopen(folder.path());
        assert!(all(&disk) == expected);
        churn(&disk, chance, 60);
        if round % 2 == 1 {
            let punch = |open: &super::super::Open, dead: Vec<u64>| {
                punched += dead.len();
                super::super::room::punch(&open.log, &dead)
            };
            disk.with_dead_segments(punch).unwrap();
            churn(&disk, chance, 5);
        }
        expected = all(&disk);
        let reader = Copy::of(folder.path()).read();
        assert!(reader.damage().is_none() && disk.damage().is_none() && all(&reader) == expected);
    }
    assert!(punched > 0);
}

#[test]
fn any_one_flipped_bit_is_put_right() {
    let (folder, chance) = (tempfile::tempdir().unwrap(), &mut Bot::new(Hash::ZERO));
    let disk = reopen(folder.path());
    churn(&disk, chance, 15);
    let (expected, copy) = (all(&disk), Copy::of(folder.path()));
    let log = fs::read(copy.file("db")).unwrap();
    // The segment's header and the first messages' too.
    let places: Vec<_> = (0..60).chain((0..40).map(|_| chance.below(log.len()))).collect();
    let mut noticed = 0;
    for place in places {
        copy.overwrite(place, &[log[place] ^ 1 << chance.below(8)]);
        let reader = copy.read();
        assert!(all(&reader) == expected, "at {place}");
        assert!(reader.damage().is_none_or(|damage| !damage.hides_loss), "at {place}");
        assert_eq!(reader.damage().is_some(), check_tail(&copy.file("")).is_err(), "at {place}");
        noticed += usize::from(reader.damage().is_some());
        copy.overwrite(place, &log[place..=place]);
    }
    assert!(noticed > 80, "{noticed}");
}

/// sled orders a batch at random, so in some rounds the last segment has the count of commits.
#[test]
fn a_flipped_bit_is_noticed_at_the_end_of_a_commit_that_spans_segments() {
    for round in 1..=12 {
        let folder = tempfile::tempdir().unwrap();
        let writes = (0..150).map(|index| (vec![b'm', index], Some(vec![7; 4000])));
        reopen(folder.path()).commit(writes.collect()).unwrap();
        drop(reopen(folder.path()));
        let copy = Copy::of(folder.path());
        let log = fs::read(copy.file("db")).unwrap();
        let last = log.windows(64).rposition(|bytes| bytes == [7; 64]).unwrap();
        copy.overwrite(last, &[6]);
        assert_eq!(copy.read().damage().is_some(), check_tail(&copy.file("")).is_err(), "{round}");
    }
}

/// A power cut may keep any of the blocks of a commit that was not synced.
#[test]
fn a_torn_commit_is_no_damage_but_the_same_in_a_synced_one_is() {
    let (folder, chance) = (tempfile::tempdir().unwrap(), &mut Bot::new(Hash::ZERO));
    let disk = reopen(folder.path());
    for round in 1..25 {
        churn(&disk, chance, 6);
        let (expected, before) = (all(&disk), Copy::of(folder.path()));
        disk.commit((0..40).map(|index| (vec![b'm', index], Some(vec![round; 2000]))).collect())
            .unwrap();
        let (torn, mut old) = (Copy::of(folder.path()), fs::read(before.file("db")).unwrap());
        let new = fs::read(torn.file("db")).unwrap();
        old.resize(new.len(), 0);
        let blocks = old.chunks(4096).zip(new.chunks(4096)).enumerate();
        let is_full = |block: &[u8]| block.iter().filter(|&&byte| byte == round).count() > 2000;
        let written: Vec<_> = blocks.filter(|(_, (old, new))| old != new && is_full(new)).collect();
        let (index, (block, _)) = written[chance.below(written.len())];
        torn.overwrite(index * 4096, block);
        assert!(torn.read().damage().unwrap().hides_loss, "in round {round}");
        assert!(check_tail(&torn.file("")).is_err(), "in round {round}");

        fs::copy(before.file("synced"), torn.file("synced")).unwrap();
        let reader = torn.read();
        assert!(reader.damage().is_none() && all(&reader) == expected, "in round {round}");
        check_tail(&torn.file("")).unwrap();
    }
}
