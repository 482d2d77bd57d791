//! The headers of a Windows program, as far as `grade` reads and changes them.

use crate::units::MIB;

pub const X86: u64 = 0x14c;
pub const X86_64: u64 = 0x8664;
pub const ARM64: u64 = 0xaa64;

// Offsets from the signature.
const MACHINE: usize = 4;
const SECTION_COUNT: usize = 6;
const OPTIONAL_SIZE: usize = 20;
const FLAGS: usize = 22;
const OPTIONAL: usize = 24;
const ENTRY_POINT: usize = OPTIONAL + 16;
const LOADER_FLAGS: usize = OPTIONAL + 70;
const STACK_RESERVE: usize = OPTIONAL + 72;

// Indices of data directories.
const RELOCATIONS: usize = 5;
const THREAD_STORAGE: usize = 9;
const DOTNET: usize = 14;

pub struct Image<'a> {
    bytes: &'a [u8],
    signature: usize,
    is_64_bit: bool,
}

fn number(bytes: &[u8], offset: usize, length: usize) -> Option<u64> {
    Some(bytes.get(offset..offset + length)?.iter().rev().fold(0, |high, low| high << 8 | u64::from(*low)))
}

impl<'a> Image<'a> {
    /// None unless the headers and every section are there.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let signature = number(bytes.starts_with(b"MZ").then_some(bytes)?, 0x3c, 4)? as usize;
        let image = Self { bytes, signature, is_64_bit: number(bytes, signature + OPTIONAL, 2)? == 0x20b };
        let has_headers = bytes[signature..].starts_with(b"PE\0\0") && image.directory(DOTNET + 1) <= bytes.len();
        let is_whole = |[_, size, offset]: &[u64; 3]| offset + size <= bytes.len() as u64;
        (has_headers && image.sections()?.iter().all(is_whole)).then_some(image)
    }

    fn field(&self, offset: usize, length: usize) -> u64 {
        number(self.bytes, self.signature + offset, length).unwrap_or_default()
    }

    /// Where in the file a data directory's address and size are.
    fn directory(&self, index: usize) -> usize {
        self.signature + OPTIONAL + if self.is_64_bit { 112 } else { 96 } + 8 * index
    }

    /// Each one's address in memory, and its size and offset in the file.
    fn sections(&self) -> Option<Vec<[u64; 3]>> {
        let table = self.signature + OPTIONAL + self.field(OPTIONAL_SIZE, 2) as usize;
        let section = |index: usize| {
            let field = |offset: usize| number(self.bytes, table + 40 * index + offset, 4);
            Some([field(12)?, field(16)?, field(20)?])
        };
        (0..self.field(SECTION_COUNT, 2) as usize).map(section).collect()
    }

    pub fn machine(&self) -> u64 {
        self.field(MACHINE, 2)
    }

    pub fn is_library(&self) -> bool {
        self.field(FLAGS, 2) & 0x2000 != 0
    }

    pub fn is_dotnet(&self) -> bool {
        number(self.bytes, self.directory(DOTNET), 4) != Some(0)
    }

    /// A copy that loads the same libraries, runs none of the program's own code, and exits with `code`.
    pub fn hollow(&self, code: u8) -> Option<Vec<u8>> {
        const MOVABLE: u8 = 0x40;
        let returning: &[u8] = match self.machine() {
            // mov w0, code; ret
            ARM64 => &[code << 5, code >> 3, 0x80, 0x52, 0xc0, 0x03, 0x5f, 0xd6],
            // mov eax, code; ret
            _ => &[0xb8, code, 0, 0, 0, 0xc3],
        };
        let entry = self.field(ENTRY_POINT, 4);
        let holds_entry = |[address, size, _]: &[u64; 3]| (*address..address + size).contains(&entry);
        let [address, _, offset] = self.sections()?.into_iter().find(holds_entry)?;
        let start = (entry - address + offset) as usize;

        let mut copy = self.bytes.to_vec();
        copy.get_mut(start..start + returning.len())?.copy_from_slice(returning);
        // Thread storage has callbacks that run first, and a relocation could change the new code.
        for index in [THREAD_STORAGE, RELOCATIONS] {
            copy[self.directory(index)..][..8].fill(0);
        }
        copy[self.signature + LOADER_FLAGS] &= !MOVABLE;
        Some(copy)
    }

    /// A copy whose stack can grow as a judge's does. Windows takes its size from the file alone.
    pub fn with_large_stack(&self) -> Vec<u8> {
        // Each thread reserves as much, and 32 bits of address space are soon used up.
        let size = if self.is_64_bit { 1024 * MIB } else { 128 * MIB };
        let mut copy = self.bytes.to_vec();
        copy[self.signature + STACK_RESERVE..][..4].copy_from_slice(&(size as u32).to_le_bytes());
        copy
    }
}

/// A library for x86-64 with no code, whose one export stands for `target`, as in `library.Function`.
pub fn forwarder(export: &str, target: &str) -> Vec<u8> {
    const SIGNATURE: usize = 0x40;
    const SECTION_TABLE: usize = SIGNATURE + OPTIONAL + 240;
    // The headers and the one section each take a page, so an address is also an offset.
    const PAGE: usize = 0x1000;
    let [functions, names, ordinals, name] = [40, 44, 48, 52].map(|offset| PAGE + offset);
    let forward = name + export.len() + 1;
    let numbers: [(usize, &[usize]); 9] = [
        (0x3c, &[SIGNATURE]),
        // One section; an executable library with large addresses; 64-bit headers.
        (SIGNATURE + MACHINE, &[1 << 16 | X86_64 as usize, 0, 0, 0, 0x2022 << 16 | 240, 0x20b]),
        // The base address, the two alignments, the versions, and the sizes of the image and the headers.
        (SIGNATURE + OPTIONAL + 24, &[0x8000_0000, 1, PAGE, PAGE, 6, 0, 6, 0, 2 * PAGE, PAGE]),
        // The number of directories, and the first, which is the exports.
        (SIGNATURE + OPTIONAL + 108, &[16, PAGE, PAGE]),
        (SECTION_TABLE + 8, &[PAGE; 4]),
        // Readable data.
        (SECTION_TABLE + 36, &[0x4000_0040]),
        (PAGE + 12, &[name, 1, 1, 1, functions, names, ordinals]),
        (functions, &[forward]),
        (names, &[name]),
    ];
    let mut bytes = vec![0; 2 * PAGE];
    let mut put = |offset: usize, part: &[u8]| bytes[offset..][..part.len()].copy_from_slice(part);
    for (offset, text) in [(0, "MZ"), (SIGNATURE, "PE"), (name, export), (forward, target)] {
        put(offset, text.as_bytes());
    }
    for (start, values) in numbers {
        (0..).zip(values).for_each(|(index, value)| put(start + 4 * index, &(*value as u32).to_le_bytes()));
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    /// One section of 16 bytes, at address 0x1000 and offset 0x200, with the entry point 4 bytes in.
    fn smallest() -> Vec<u8> {
        let mut bytes = vec![0; 0x210];
        let table = 0x40 + OPTIONAL + 240;
        let parts: [(usize, &[u8]); 7] = [
            (0, b"MZ"),
            (0x3c, &[0x40]),
            (0x40, b"PE\0\0\x64\x86\x01"),
            (0x40 + OPTIONAL_SIZE, &[240]),
            (0x40 + OPTIONAL, &[0x0b, 0x02]),
            (0x40 + ENTRY_POINT, &[4, 0x10]),
            (table + 12, &[0, 0x10, 0, 0, 16, 0, 0, 0, 0, 2]),
        ];
        parts.iter().for_each(|(offset, part)| bytes[*offset..][..part.len()].copy_from_slice(part));
        bytes
    }

    #[test]
    fn a_hollow_copy_returns_at_its_entry_point() {
        let bytes = smallest();
        assert_eq!(Image::parse(&bytes).unwrap().hollow(42).unwrap()[0x204..0x20a], [0xb8, 42, 0, 0, 0, 0xc3]);
    }

    #[test]
    fn a_file_cut_short_anywhere_is_no_image() {
        let bytes = smallest();
        assert!((0..bytes.len()).all(|length| Image::parse(&bytes[..length]).is_none()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn damaged_headers_never_change_the_length(damage in prop::collection::vec((0x3c..0x170usize, any::<u8>()), 1..12)) {
            let mut bytes = smallest();
            damage.into_iter().for_each(|(offset, byte)| bytes[offset] = byte);
            if let Some(image) = Image::parse(&bytes) {
                prop_assert_eq!(image.with_large_stack().len(), bytes.len());
                prop_assert!(image.hollow(42).is_none_or(|copy| copy.len() == bytes.len()));
            }
        }
    }
}
