//! Reading sled's log without sled, which writes as it opens and stops at the first bad checksum.

mod leaf;
mod messages;
mod replay;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::ops::{Bound, Range};
use std::os::unix::fs::FileExt;
use std::path::Path;

pub(super) use messages::SEGMENT_BYTES;

use super::sync_count::SyncCount;
use crate::store::damage::Damage;
use crate::store::disk::{Disk, Write};
use crate::store::folder::{Folder, LOG_FILE};
use leaf::Leaf;
use replay::{Page, Replay};

/// The keys and values in a data folder, as far as they can be had. It writes nothing.
pub(crate) struct LogReader {
    file: File,
    /// The offsets of each leaf's messages, by its lowest key. A leaf ends where the next begins.
    leaves: BTreeMap<Vec<u8>, Vec<Range<u64>>>,
    flipped: Vec<(u64, u8)>,
    damage: Option<Damage>,
    folder: Folder,
}

impl LogReader {
    pub fn open(folder: Folder) -> io::Result<Self> {
        let path = folder.database();
        let (file, synced) = (File::open(path.join(LOG_FILE))?, SyncCount::read(&path)?);
        let replay = Replay::of(&file, synced.unwrap_or(0), 0)?;
        let flipped: Vec<_> = replay.flaws.iter().filter_map(|flaw| flaw.flipped).collect();
        let chain = chain(&replay.pages);
        let damage = match synced {
            Some(synced) if synced > replay.commits => {
                Some(Damage::lost_commits(synced - replay.commits))
            }
            _ if flipped.len() < replay.flaws.len() || chain.is_none() => {
                Some(Damage::lost_bytes())
            }
            None => Some(Damage::lost_count()),
            Some(_) => (!flipped.is_empty()).then(Damage::flipped_bits),
        };
        let mut pages: Vec<&Page> = chain.unwrap_or_else(|| replay.pages.values().collect());
        pages.sort_by_key(|page| page.position);
        let leaves = pages
            .iter()
            .filter_map(|page| Some((page.bounds.as_ref()?.low.clone(), page.bodies.clone())));
        Ok(Self { file, leaves: leaves.collect(), flipped, damage, folder })
    }

    fn body(&self, offsets: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut body = vec![0; (offsets.end - offsets.start) as usize];
        self.file.read_exact_at(&mut body, offsets.start)?;
        for (offset, bit) in self.flipped.iter().filter(|(offset, _)| offsets.contains(offset)) {
            body[(offset - offsets.start) as usize] ^= bit;
        }
        Ok(body)
    }

    fn pairs(&self, bodies: &[Range<u64>]) -> io::Result<BTreeMap<Vec<u8>, Vec<u8>>> {
        let node = self.body(&bodies[0])?;
        let leaf = Leaf::read(&node).ok_or(io::ErrorKind::InvalidData)?;
        let whole = |key: &[u8]| [leaf.prefix, key].concat();
        let mut pairs: BTreeMap<_, _> =
            leaf.pairs.iter().map(|(key, value)| (whole(key), value.to_vec())).collect();
        for body in &bodies[1..] {
            match leaf::change(&self.body(body)?) {
                Some((key, Some(value))) => pairs.insert(whole(key), value.into()),
                Some((key, None)) => pairs.remove(&whole(key)),
                None => None,
            };
        }
        pairs.remove(super::open::COMMITS_KEY);
        Ok(pairs)
    }
}

/// The leaves from left to right, unless one is lost or outdated. A crash can leave others that
/// nothing points to, and before the first commit even a first one.
fn chain(pages: &HashMap<u64, Page>) -> Option<Vec<&Page>> {
    let is_first = |page: &Page| page.bounds.as_ref().is_some_and(|bounds| bounds.low.is_empty());
    let mut next =
        *pages.iter().filter(|(_, page)| is_first(page)).map(|(number, _)| number).max()?;
    let (mut chain, mut reached) = (Vec::new(), &[][..]);
    while chain.is_empty() || !reached.is_empty() {
        let page = pages.get(&next).filter(|_| chain.len() < pages.len())?;
        let bounds = page.bounds.as_ref().filter(|bounds| bounds.low == reached)?;
        (next, reached) = (bounds.next, &bounds.high);
        chain.push(page);
    }
    Some(chain)
}

impl Disk for LogReader {
    fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        let first =
            self.leaves.range::<[u8], _>((Bound::Unbounded, Bound::Included(from))).next_back();
        let first = Bound::Included(first.map_or(from, |(low, _)| low));
        let mut leaves = self.leaves.range::<[u8], _>((first, Bound::Unbounded)).peekable();
        while let Some((low, bodies)) = leaves.next().filter(|(low, _)| low.as_slice() < to) {
            let end = leaves.peek().map_or(to, |(next, _)| to.min(next));
            let wanted = from.max(low)..end;
            for (key, value) in self.pairs(bodies)? {
                if wanted.contains(&key.as_slice()) && !visit(&key, &value) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn commit(&self, _: Vec<Write>) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn admits_rooms(&self) -> bool {
        self.folder.admits_rooms()
    }

    fn damage(&self) -> Option<Damage> {
        self.damage.clone()
    }
}

/// Looks at the part of the log that sled is about to recover from. sled would take damage there
/// for a crash, skip what follows, and overwrite it.
pub(super) fn check_tail(path: &Path) -> io::Result<()> {
    let synced = SyncCount::read(path)?.unwrap_or(0);
    let file = match File::open(path.join(LOG_FILE)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && synced == 0 => return Ok(()),
        opened => opened?,
    };
    let snapshots = fs::read_dir(path)?.filter_map(|file| {
        u64::from_str_radix(file.ok()?.file_name().to_str()?.strip_prefix("snap.")?, 16).ok()
    });
    // sled reads the segment of its snapshot again from the start.
    let snapshot = snapshots.max().unwrap_or(0) / SEGMENT_BYTES * SEGMENT_BYTES;
    let damage_from = |position| {
        let replay = Replay::of(&file, synced, position)?;
        let is_flawed = replay.flaws.iter().any(|flaw| flaw.until > snapshot);
        io::Result::Ok(match synced.saturating_sub(replay.commits) {
            0 => is_flawed.then(Damage::unreadable),
            lost => Some(Damage::lost_commits(lost)),
        })
    };
    // The tail alone may not show how many commits came before a crash.
    match damage_from(snapshot)? {
        Some(_) => damage_from(0)?.map_or(Ok(()), |damage| Err(damage.into())),
        None => Ok(()),
    }
}

/// The offsets of the segments that hold nothing of use, or `None` if the log has any flaw. All of
/// it must be synced, and stay still.
pub(super) fn dead_segments(file: &File, commits: u64) -> io::Result<Option<Vec<u64>>> {
    let replay = Replay::of(file, commits, 0)?;
    let bodies = replay.pages.values().flat_map(|page| &page.bodies);
    // A body may be empty, at the very end of its segment.
    let live = bodies.map(|body| (body.end - 1) / SEGMENT_BYTES * SEGMENT_BYTES);
    let unstable = replay.segments.iter().filter(|segment| segment.number >= replay.first_unstable);
    let kept: HashSet<u64> = live.chain(unstable.map(|segment| segment.offset)).collect();
    let all = (0..file.metadata()?.len()).step_by(SEGMENT_BYTES as usize);
    let dead = all.filter(|offset| !kept.contains(offset));
    let is_sound = replay.flaws.is_empty() && replay.commits == commits;
    Ok(is_sound.then(|| dead.collect()))
}
