//! What the store needs of a database.

use std::io;

/// sled keeps large pages in files that it never syncs. Values of this size never make one.
pub(crate) const MAX_VALUE_BYTES: usize = 4096;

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

    /// False for a simulated disk, which is then called without threads.
    fn blocks(&self) -> bool {
        true
    }
}
