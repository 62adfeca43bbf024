//! Going through the log in the order of its writing, to learn where each page lies now.
//!
//! A position counts the bytes that the log has ever taken. An offset is a place in the file.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use super::leaf::{self, Leaf};
use super::messages::{
    Kind, MAX_HEADER_BYTES, Message, SEGMENT_BYTES, SEGMENT_HEADER_BYTES, SegmentHeader,
};

const BLOCK_BYTES: usize = 4096;

pub(super) struct Page {
    pub bounds: Option<Bounds>,
    /// Where it was last written whole.
    pub position: u64,
    /// The offsets of that message's body, and then of each change's.
    pub bodies: Vec<Range<u64>>,
}

/// A leaf's.
pub(super) struct Bounds {
    pub low: Vec<u8>,
    pub high: Vec<u8>,
    pub next: u64,
}

pub(super) struct Flaw {
    /// The position at which it ends.
    pub until: u64,
    /// If it is one flipped bit: its offset, and the bit.
    pub flipped: Option<(u64, u8)>,
}

pub(super) struct Segment {
    pub number: u64,
    pub offset: u64,
    has_header: bool,
}

enum Update {
    Whole(Page),
    Change(Range<u64>),
}

#[derive(Default)]
pub(super) struct Replay {
    pub pages: HashMap<u64, Page>,
    pub flaws: Vec<Flaw>,
    pub segments: Vec<Segment>,
    pub first_unstable: u64,
    /// The count of commits in the pages so far.
    pub commits: u64,
    /// How many commits are known to have been synced.
    synced: u64,
    /// The updates of a batch that has not ended, and the count of commits with them.
    pending: Vec<(u64, Update)>,
    pending_commits: u64,
    batch_end: u64,
    /// Flaws after the last synced commit. A crash tears one commit at most, so they are damage
    /// only if a second follows. Until then nothing more counts.
    doubts: Option<Vec<Flaw>>,
}

/// What a failing disk cannot give is left as zeros.
fn read_segment(file: &File, offset: u64) -> Vec<u8> {
    let mut bytes = vec![0; SEGMENT_BYTES as usize];
    if file.read_exact_at(&mut bytes, offset).is_err() {
        for (block, offset) in bytes.chunks_mut(BLOCK_BYTES).zip((offset..).step_by(BLOCK_BYTES)) {
            let _ = file.read_at(block, offset);
        }
    }
    bytes
}

impl Replay {
    /// Reads the segments from the one that holds `position`.
    pub fn of(file: &File, synced: u64, position: u64) -> io::Result<Self> {
        // A later segment may begin within a batch, whose end only an earlier one gives.
        let batch_end = if position < SEGMENT_BYTES { 0 } else { u64::MAX };
        let mut replay = Self { synced, batch_end, ..Self::default() };
        let mut segments = replay.find_segments(file)?;
        segments.retain(|segment| segment.number >= position / SEGMENT_BYTES);
        for segment in &segments {
            replay.read(segment, &mut read_segment(file, segment.offset));
        }
        Ok(Self { segments, ..replay })
    }

    fn find_segments(&mut self, file: &File) -> io::Result<Vec<Segment>> {
        let mut segments = Vec::new();
        for offset in (0..file.metadata()?.len()).step_by(SEGMENT_BYTES as usize) {
            let mut header = [0; SEGMENT_HEADER_BYTES];
            let _ = file.read_at(&mut header, offset);
            if let Some(SegmentHeader { number, first_unstable }) = SegmentHeader::read(&header) {
                self.first_unstable = self.first_unstable.max(first_unstable);
                segments.push(Segment { number, offset, has_header: true });
                continue;
            }
            let bytes = read_segment(file, offset);
            let is_blank = bytes.chunks(BLOCK_BYTES).all(|block| block == [0; BLOCK_BYTES]);
            match (!is_blank).then(|| Message::seek(&bytes, SEGMENT_HEADER_BYTES, 0)).flatten() {
                // This is how sled discards a segment.
                Some((SEGMENT_HEADER_BYTES, _)) if header == [0; SEGMENT_HEADER_BYTES] => {}
                Some((_, first)) => {
                    segments.push(Segment { number: first.segment, offset, has_header: false })
                }
                None => {}
            }
        }
        segments.sort_by_key(|segment| (segment.number, !segment.has_header));
        segments.dedup_by_key(|segment| segment.number);
        Ok(segments)
    }

    fn read(&mut self, segment: &Segment, bytes: &mut [u8]) {
        let (start, mut at) = (segment.number * SEGMENT_BYTES, SEGMENT_HEADER_BYTES);
        let end = start + SEGMENT_BYTES;
        self.reach(start);
        if !segment.has_header {
            // The header says nothing that its messages do not, so there is no bit to put back.
            self.note(Some(Flaw { until: end, flipped: Some((segment.offset, 0)) }));
        }
        while at + MAX_HEADER_BYTES <= bytes.len() {
            let message = if let Some(message) = Message::read(bytes, at, segment.number) {
                message
            } else if let Some((message, place, bit)) = Message::mend(bytes, at, segment.number) {
                let until = start + message.body.end as u64;
                self.note(Some(Flaw {
                    until,
                    flipped: Some((segment.offset + place as u64, bit)),
                }));
                message
            } else {
                match Message::seek(bytes, at, segment.number) {
                    Some((next, message)) if message.segment == segment.number => {
                        self.note(Some(Flaw { until: start + next as u64, flipped: None }));
                        message
                    }
                    // The segment was free, and a crash came while it was being reused.
                    Some(_) => return,
                    None => {
                        let is_in_batch = start + at as u64 <= self.batch_end;
                        return self
                            .note(is_in_batch.then_some(Flaw { until: end, flipped: None }));
                    }
                }
            };
            if message.kind == Kind::Cap {
                return;
            }
            at = message.body.end;
            self.take(segment, &message, &bytes[message.body.clone()]);
            self.reach(start + at as u64);
        }
    }

    /// Notes that the run of whole messages is broken, which need not be a flaw.
    fn note(&mut self, flaw: Option<Flaw>) {
        let is_unsynced = self.commits >= self.synced;
        if is_unsynced { self.doubts.get_or_insert_default() } else { &mut self.flaws }
            .extend(flaw);
    }

    fn take(&mut self, segment: &Segment, message: &Message, body: &[u8]) {
        let position = segment.number * SEGMENT_BYTES + message.body.start as u64;
        let offsets =
            segment.offset + message.body.start as u64..segment.offset + message.body.end as u64;
        self.reach(position);
        let (update, first_pair) = match message.kind {
            Kind::Cancelled | Kind::Cap => return,
            Kind::Batch => {
                self.batch_end = body.try_into().map_or(0, u64::from_le_bytes);
                return;
            }
            Kind::Change => {
                let set = leaf::change(body).and_then(|(key, value)| Some((key, value?)));
                (Update::Change(offsets), set)
            }
            Kind::Free | Kind::OtherPage | Kind::Node => {
                let leaf = (message.kind == Kind::Node).then(|| Leaf::read(body)).flatten();
                let first_pair = leaf.as_ref().and_then(|leaf| leaf.pairs.first().copied());
                let bounds = leaf.map(|Leaf { low, high, next, .. }| Bounds {
                    low: low.into(),
                    high: high.into(),
                    next,
                });
                (Update::Whole(Page { bounds, position, bodies: vec![offsets] }), first_pair)
            }
        };
        self.pending.push((message.page, update));
        // Only the count of commits has an empty key, even with a prefix left out.
        if let Some(([], count)) = first_pair {
            let count = count.try_into().map_or(0, u64::from_be_bytes);
            self.pending_commits = self.pending_commits.max(count);
            if count > self.commits + 1 {
                self.flaws.extend(self.doubts.take().unwrap_or_default());
            }
        }
    }

    /// All before `position` has been read.
    fn reach(&mut self, position: u64) {
        if position <= self.batch_end || self.doubts.is_some() {
            return;
        }
        self.commits = self.pending_commits;
        for (page, update) in self.pending.drain(..) {
            match (update, self.pages.get_mut(&page)) {
                (Update::Whole(whole), _) => drop(self.pages.insert(page, whole)),
                (Update::Change(body), Some(page)) => page.bodies.push(body),
                // The page was written whole again later, and its old segment has been reused.
                (Update::Change(_), None) => {}
            }
        }
    }
}
