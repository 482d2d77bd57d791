//! The constant pool of a class file: all that the class can reach outside itself.

use anyhow::{Context, Result, bail};

/// `at` is where in the file the number of a class's name, or of a member's class, is written.
enum Constant<'a> {
    Text(&'a [u8]),
    Class { name: u16, at: usize },
    Member { class: u16, name_and_type: u16, at: usize },
    NameAndType { name: u16, descriptor: u16 },
    Other,
}

/// A field or a method that the class refers to.
pub(super) struct Member<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    at: usize,
}

pub(super) struct ClassFile<'a> {
    bytes: &'a [u8],
    /// The constants, numbered as in the file, from 1.
    pool: Vec<Constant<'a>>,
    pool_end: usize,
}

const POOL_COUNT: std::ops::Range<usize> = 8..10;
const TEXT: u8 = 1;
const CLASS: u8 = 7;

impl<'a> ClassFile<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let number = |at: usize| number_at(bytes, at);
        let (mut pool, mut at) = (vec![Constant::Other], POOL_COUNT.end);
        while pool.len() < number(POOL_COUNT.start)?.into() {
            let tag = *bytes.get(at).context(CUT_SHORT)?;
            at += 1;
            let (constant, length) = match tag {
                TEXT => {
                    let length = usize::from(number(at)?);
                    (Constant::Text(bytes.get(at + 2..at + 2 + length).context(CUT_SHORT)?), 2 + length)
                }
                CLASS => (Constant::Class { name: number(at)?, at }, 2),
                9..=11 => (Constant::Member { class: number(at)?, name_and_type: number(at + 2)?, at }, 4),
                12 => (Constant::NameAndType { name: number(at)?, descriptor: number(at + 2)? }, 4),
                // A long or a double takes two places.
                5 | 6 => {
                    pool.push(Constant::Other);
                    (Constant::Other, 8)
                }
                // The rest are values, or lead to the members above.
                8 | 16 => (Constant::Other, 2),
                15 => (Constant::Other, 3),
                3 | 4 | 17 | 18 => (Constant::Other, 4),
                _ => bail!("a class file has a constant of the unknown kind {tag}"),
            };
            pool.push(constant);
            at += length;
        }
        Ok(Self { bytes, pool, pool_end: at })
    }

    /// The class's name, with `/` between packages.
    pub(super) fn name(&self) -> Result<&'a str> {
        self.class(number_at(self.bytes, self.pool_end + 2)?)
    }

    pub(super) fn has_text(&self, wanted: &str) -> bool {
        self.pool.iter().any(|constant| matches!(constant, Constant::Text(text) if *text == wanted.as_bytes()))
    }

    /// An array is named by its descriptor.
    pub(super) fn classes(&self) -> Result<Vec<&'a str>> {
        let names = self.pool.iter().filter_map(|constant| match constant {
            Constant::Class { name, .. } => Some(self.text(*name)),
            _ => None,
        });
        names.collect()
    }

    pub(super) fn members(&self) -> Result<Vec<Member<'a>>> {
        let mut members = Vec::new();
        for constant in &self.pool {
            let &Constant::Member { class, name_and_type, at } = constant else { continue };
            let Some(&Constant::NameAndType { name, descriptor }) = self.pool.get(usize::from(name_and_type)) else {
                bail!(MALFORMED);
            };
            let (class, name, descriptor) = (self.class(class)?, self.text(name)?, self.text(descriptor)?);
            members.push(Member { class, name, descriptor, at });
        }
        Ok(members)
    }

    /// Whether anything is kept in the class itself, or done when it is first used.
    pub(super) fn has_static_state(&self) -> Result<bool> {
        const STATIC_FINAL: u16 = 0x18;
        const STATIC: u16 = 0x08;
        let number = |at: usize| number_at(self.bytes, at).map(usize::from);
        let interfaces = self.pool_end + 6;
        let fields = interfaces + 2 + 2 * number(interfaces)?;
        let mut at = fields + 2;
        for _ in 0..number(fields)? {
            if number_at(self.bytes, at)? & STATIC_FINAL == STATIC {
                return Ok(true);
            }
            let attributes = number(at + 6)?;
            at += 8;
            for _ in 0..attributes {
                at += 6 + (number(at + 2)? << 16) + number(at + 4)?;
            }
        }
        Ok(self.has_text("<clinit>"))
    }

    /// The file with `stand_in` wherever its code names the class `original`.
    pub(super) fn substitute(&self, original: &str, stand_in: &str) -> Result<Vec<u8>> {
        let count = u16::try_from(self.pool.len() + 1).context("a class has too many constants")?;
        let mut bytes = self.bytes.get(..self.pool_end).context(CUT_SHORT)?.to_vec();
        bytes[POOL_COUNT].copy_from_slice(&count.to_be_bytes());
        for constant in &self.pool {
            if let &Constant::Class { name, at } = constant
                && self.text(name)? == original
            {
                bytes[at..][..2].copy_from_slice(&(count - 1).to_be_bytes());
            }
        }
        Ok([&bytes, &text_constant(stand_in), &self.bytes[self.pool_end..]].concat())
    }

    /// The file with the chosen members looked up in another class.
    pub(super) fn redirect(&self, is_chosen: impl Fn(&Member<'_>) -> bool, class: &str) -> Result<Vec<u8>> {
        let count = u16::try_from(self.pool.len() + 2).context("a class has too many constants")?;
        let (name_index, class_index) = (count - 2, count - 1);
        let mut bytes = self.bytes.get(..self.pool_end).context(CUT_SHORT)?.to_vec();
        bytes[POOL_COUNT].copy_from_slice(&count.to_be_bytes());
        for member in self.members()?.into_iter().filter(is_chosen) {
            bytes[member.at..][..2].copy_from_slice(&class_index.to_be_bytes());
        }
        let name = text_constant(class);
        Ok([&bytes, &name[..], &[CLASS], &name_index.to_be_bytes(), &self.bytes[self.pool_end..]].concat())
    }

    fn class(&self, index: u16) -> Result<&'a str> {
        let Some(Constant::Class { name, .. }) = self.pool.get(usize::from(index)) else { bail!(MALFORMED) };
        self.text(*name)
    }

    /// Java's own encoding differs from UTF-8 only in ways that UTF-8 rejects.
    fn text(&self, index: u16) -> Result<&'a str> {
        let Some(Constant::Text(text)) = self.pool.get(usize::from(index)) else { bail!(MALFORMED) };
        std::str::from_utf8(text).context("a class file has an unusual name in it")
    }
}

const CUT_SHORT: &str = "a class file is cut short";
const MALFORMED: &str = "a class file is malformed";

fn text_constant(text: &str) -> Vec<u8> {
    [&[TEXT], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
}

fn number_at(bytes: &[u8], at: usize) -> Result<u16> {
    Ok(u16::from_be_bytes(*bytes.get(at..).and_then(<[u8]>::first_chunk).context(CUT_SHORT)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The class `A`, with a long and a reference to `A.exit()V`.
    const SAMPLE: &[u8] = b"\xca\xfe\xba\xbe\0\0\0\x34\0\x09\x01\0\x01A\x07\0\x01\x05\0\0\0\0\0\0\0\0\
        \x01\0\x04exit\x01\0\x03()V\x0c\0\x05\0\x06\x0a\0\x02\0\x07\0\x21\0\x02";

    #[test]
    fn a_redirected_member_belongs_to_the_other_class() {
        let redirected = ClassFile::parse(SAMPLE).unwrap().redirect(|member| member.name == "exit", "B").unwrap();
        let file = ClassFile::parse(&redirected).unwrap();
        let members: Vec<_> = file.members().unwrap().iter().map(|it| (it.class, it.name, it.descriptor)).collect();
        assert_eq!((file.name().unwrap(), members), ("A", vec![("B", "exit", "()V")]));
    }

    #[test]
    fn a_damaged_file_is_an_error_and_never_a_panic() {
        let read = |bytes: &[u8]| {
            let file = ClassFile::parse(bytes)?;
            file.has_static_state().ok();
            file.substitute("A", "B").ok();
            file.name().and(file.classes()).and(file.redirect(|_| true, "B"))
        };
        for at in 0..SAMPLE.len() {
            assert!(read(&SAMPLE[..at]).is_err());
            for value in 0..=u8::MAX {
                read(&[&SAMPLE[..at], &[value], &SAMPLE[at + 1..]].concat()).ok();
            }
        }
    }
}
