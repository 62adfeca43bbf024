//! A home's copy of a long table's record, as far as it has been checked. It is a cache, so
//! whatever goes wrong with it costs only time.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rollbook_protocol::record::Record;
use rollbook_protocol::{Token, codec};

use super::{KnownTable, TableFiles, files};
use crate::Error;

/// Then each record, after its length in four bytes. A release that checks more changes this.
const HEADER: &[u8] = b"rollbook copy 1\n";
/// Past this much, the copies that were used longest ago make way for a new one.
const FOLDER_BYTES: u64 = 256 << 20;

pub(crate) struct RecordCopy {
    file: File,
    path: PathBuf,
    /// Held while records may be added. Another command meanwhile has a nameless file.
    lock: Option<File>,
    entries: u64,
    bytes: u64,
}

impl KnownTable {
    /// Whether this is the token of the home's owner, or of one of their bots.
    pub(crate) fn has(&self, token: Token) -> bool {
        self.credentials.iter().chain(self.bots.values()).any(|kept| kept.token == token)
    }
}

impl TableFiles {
    /// Viewers have different secrets, so each has a copy. `owner` is absent for a spectator.
    pub fn copy(&self, owner: Option<Token>) -> Option<RecordCopy> {
        let path = self.copy_path(owner);
        let mut file = File::options().read(true).write(true).open(&path).ok()?;
        let lock = try_lock(&path);
        if lock.is_none() {
            let mut shared = std::mem::replace(&mut file, self.scratch_file().ok()?);
            io::copy(&mut shared, &mut file).ok()?;
        }
        Some(RecordCopy { file, path, lock, entries: 0, bytes: 0 })
    }

    /// An empty one, in place of any other. Whoever is reading the old one still can.
    pub fn new_copy(&self, owner: Option<Token>) -> Option<RecordCopy> {
        let path = self.copy_path(owner);
        let folder = path.parent()?;
        files::make_folder(folder).ok()?;
        make_way(folder).ok();
        let lock = try_lock(&path);
        // Only its owner can read a temporary file, and it keeps that mode.
        let named = || tempfile::NamedTempFile::new_in(folder).ok()?.persist(&path).ok();
        let mut file = if lock.is_some() { named()? } else { self.scratch_file().ok()? };
        file.write_all(HEADER).ok()?;
        Some(RecordCopy { file, path, lock, entries: 0, bytes: HEADER.len() as u64 })
    }

    /// A nameless file, for what is too long to hold. The system's folder for those may be memory.
    pub fn scratch_file(&self) -> Result<File, Error> {
        tempfile::tempfile_in(&self.home.folder).map_err(|error| self.scratch_failed(error))
    }

    pub fn scratch_failed(&self, error: io::Error) -> Error {
        files::failed(&self.home.folder, error)
    }

    fn copy_path(&self, owner: Option<Token>) -> PathBuf {
        let owner =
            owner.map_or("spectator".into(), |token| format!("{:.16}", token.hash().to_string()));
        let name = format!("{}-{}-{owner}.records", self.table, self.server_key);
        self.home.folder.join("checked").join(name)
    }
}

fn try_lock(copy: &Path) -> Option<File> {
    files::lock_file(&copy.with_extension("lock")).ok().filter(|file| file.try_lock().is_ok())
}

fn make_way(folder: &Path) -> io::Result<()> {
    let mut copies = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "records") {
            let file = path.metadata()?;
            copies.push((Reverse(file.modified()?), file.len(), path));
        }
    }
    copies.sort();
    let mut total = 0;
    for (_, bytes, path) in copies {
        total += bytes;
        if total > FOLDER_BYTES {
            fs::remove_file(&path)?;
            fs::remove_file(path.with_extension("lock"))?;
        }
    }
    Ok(())
}

impl RecordCopy {
    /// How many records have been read through or added.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// Gives each record, up to any that was left half written, and cuts the rest off.
    pub fn read_through(&mut self, mut take: impl FnMut(Record) -> Option<()>) -> Option<()> {
        let (mut entries, mut bytes) = (0, HEADER.len() as u64);
        for frame in self.frames()? {
            let Ok(record) = codec::decode(&frame) else { break };
            take(record)?;
            (entries, bytes) = (entries + 1, bytes + 4 + frame.len() as u64);
        }
        (self.entries, self.bytes) = (entries, bytes);
        self.file.set_len(bytes).ok()?;
        self.file.set_modified(std::time::SystemTime::now()).ok()
    }

    /// The records from this one on, as far as they can be read.
    pub fn records(&self, from: usize) -> impl Iterator<Item = Record> {
        self.frames().into_iter().flatten().skip(from).map_while(|frame| codec::decode(&frame).ok())
    }

    /// Adds those that come next. After a write that failed, none does.
    pub fn add(&mut self, records: &[Record]) {
        let Some(next) = records.iter().position(|record| record.seq == self.entries) else {
            return;
        };
        let mut frames = Vec::new();
        for record in &records[next..] {
            let frame = codec::encode(record);
            frames.extend((frame.len() as u32).to_le_bytes());
            frames.extend(frame);
        }
        let sought = self.file.seek(SeekFrom::Start(self.bytes));
        if sought.and_then(|_| self.file.write_all(&frames)).is_ok() {
            self.entries += (records.len() - next) as u64;
            self.bytes += frames.len() as u64;
        }
    }

    /// Lets other commands add to it. This one must add no more.
    pub fn release(&mut self) {
        self.lock = None;
    }

    pub fn damaged(&self) -> Error {
        files::failed(&self.path, "it was damaged while this ran. Try again")
    }

    fn frames(&self) -> Option<impl Iterator<Item = Vec<u8>>> {
        let (mut reader, mut header) = (BufReader::new(&self.file), [0; HEADER.len()]);
        reader.rewind().and_then(|()| reader.read_exact(&mut header)).ok()?;
        let next = move || {
            let mut length = [0; 4];
            reader.read_exact(&mut length).ok()?;
            let length = u32::from_le_bytes(length) as usize;
            let mut frame = Vec::with_capacity(length.min(1 << 16));
            let read = reader.by_ref().take(length as u64).read_to_end(&mut frame).ok()?;
            (read == length).then_some(frame)
        };
        (header == HEADER).then(|| std::iter::from_fn(next))
    }
}
