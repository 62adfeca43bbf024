//! What the store needs of a database.

use std::io;
use std::ops::Range;

use super::damage::Damage;

/// sled keeps large pages in files that it never syncs. Values of this size never make one.
pub(crate) const MAX_VALUE_BYTES: usize = 4096;

/// Above every key.
pub(super) const END_OF_KEYS: &[u8] = &[0xff];
/// Long work goes in steps of about this much, between which others have their turn.
const STEP_BYTES: usize = 256 << 10;

/// A key, and its new value or its removal.
pub(crate) type Write = (Vec<u8>, Option<Vec<u8>>);

/// An ordered map that survives a power cut. Its calls may block.
pub(crate) trait Disk: Send + Sync + 'static {
    /// Visits the keys in `from..to` in order, for as long as `visit` returns true.
    ///
    /// It sees each commit whole or not at all, and holds up the next: so keep it short, and do not
    /// call the disk from `visit`. After a failed commit it fails too, until whatever it would show is safely on disk.
    fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()>;

    /// Applies all the writes or none, and returns once they are synced. After an error it is not
    /// known which.
    fn commit(&self, writes: Vec<Write>) -> io::Result<()>;

    /// The same for writes that lead to more room, and so may use what is kept free.
    fn commit_deletion(&self, writes: Vec<Write>) -> io::Result<()> {
        self.commit(writes)
    }

    /// After a deletion, makes its room count as free if the disk is nearly full.
    fn give_room_back(&self) -> io::Result<()> {
        Ok(())
    }

    /// Leaves no trace of removed and outdated values, nor of the keys in `without`, which are in
    /// order. Commits go on meanwhile, but to none of those keys.
    fn rewrite(
        &self,
        _without: &[Range<Vec<u8>>],
        _is_wanted: &dyn Fn() -> bool,
    ) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Before the first room is written: closes the data to releases that would pass rooms over.
    fn admit_rooms(&self) -> io::Result<()> {
        Ok(())
    }

    /// False if no room has ever been written.
    fn admits_rooms(&self) -> bool {
        true
    }

    /// What has been found so far.
    fn damage(&self) -> Option<Damage> {
        None
    }

    /// False for a simulated disk, which is then called without threads.
    fn blocks(&self) -> bool {
        true
    }
}

/// Visits one step's worth of `from..to`, and gives the key at which the next begins.
pub(super) fn step(
    disk: &dyn Disk,
    from: &[u8],
    to: &[u8],
    mut visit: impl FnMut(&[u8], &[u8]),
) -> io::Result<Option<Vec<u8>>> {
    let (mut bytes, mut next) = (0, None);
    disk.scan(from, to, &mut |key, value| {
        if bytes >= STEP_BYTES {
            next = Some(key.to_vec());
            return false;
        }
        // Even a key alone is work.
        bytes += 256 + value.len();
        visit(key, value);
        true
    })?;
    Ok(next)
}
