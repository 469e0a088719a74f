//! How much memory reading a table may take, so that no file can exhaust the server's.

use super::flaw::{FileCause, Flaw, MemoryUse};

pub const MIB: usize = 1 << 20;
/// The most text that one row's cells may hold together.
pub const MAX_ROW_BYTES: usize = MIB;
/// How many rows from the top the header may be, below a title or notes.
pub const MAX_HEADER_ROW: usize = 30;
/// No spreadsheet's header is wider, and a file that is one endless row stays quick to refuse.
pub const MAX_COLUMNS: usize = 1000;

/// Any file is allowed this much, and `BYTES_PER_FILE_BYTE` more for each of its bytes.
const BASE_BYTES: usize = 32 * MIB;
/// Ordinary files, CSV or xlsx, need under 10 bytes of memory for each byte of their size.
const BYTES_PER_FILE_BYTE: usize = 32;
const MAX_BYTES: usize = 512 * MIB;

/// The memory that is allowed for what is read from one file. It grows with the file's size.
#[derive(Clone, Copy)]
pub struct MemoryLimit(usize);

impl MemoryLimit {
    pub const MAX: Self = Self(MAX_BYTES);

    pub fn for_file(bytes: &[u8]) -> Self {
        Self(
            bytes
                .len()
                .saturating_mul(BYTES_PER_FILE_BYTE)
                .saturating_add(BASE_BYTES)
                .min(MAX_BYTES),
        )
    }

    /// Fails if `bytes` are over the limit.
    pub fn check(self, bytes: usize, taken_by: MemoryUse) -> Result<(), Flaw> {
        if bytes <= self.0 {
            return Ok(());
        }
        Err(Flaw::whole(FileCause::TooMuchMemory { taken_by, max_mib: self.0 / MIB }))
    }
}

pub fn row_too_long(line: u64) -> Flaw {
    Flaw::at(line, FileCause::RowTooLong { max_mib: MAX_ROW_BYTES / MIB })
}
