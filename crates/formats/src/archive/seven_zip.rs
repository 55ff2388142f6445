//! 7z, whose solid blocks are each decompressed once.

use std::io::Read;

use sevenz_rust2::{Archive, BlockDecoder, Password};

use super::expansion;
use super::members::{Content, Member, Pass};
use super::source::Source;
use crate::Error;

/// Above the largest dictionary that 7-Zip's presets use.
const DECODER_KILOBYTES: usize = 2 << 20;

pub(super) fn for_each(source: &Source, pass: Pass) -> Result<(), Error> {
    let Pass { names, budget, wanted, each } = pass;
    let (mut input, password) = (source.open()?, Password::empty());
    let archive = Archive::read_with_memory_limit(&mut input, &password, DECODER_KILOBYTES)
        .map_err(|cause| reason(&cause))?;
    // The wanted files of each block, and last those that need no block.
    let mut blocks = vec![Vec::new(); archive.blocks.len() + 1];
    for (index, file) in archive.files.iter().enumerate().filter(|(_, file)| !file.is_directory) {
        let name = names.add(&file.name);
        let block = archive.stream_map.file_block_index[index].filter(|_| file.has_stream);
        if wanted(&name) {
            blocks[block.unwrap_or(archive.blocks.len())].push((name, index));
        }
    }

    for (block, files) in blocks.into_iter().enumerate() {
        let mut files = files.into_iter().peekable();
        let Some(&(_, first)) = files.peek() else { continue };
        let mut stopped = false;
        let outcome = if block == archive.blocks.len() {
            Err(Failure::Empty)
        } else if archive.is_file_encrypted(first) {
            Err(Failure::Library(sevenz_rust2::Error::PasswordRequired))
        } else if let Err(limit) = budget.spend(archive.blocks[block].get_unpack_size()) {
            Err(Failure::Limit(limit))
        } else {
            let decoder = BlockDecoder::new_with_memory_limit(
                1,
                DECODER_KILOBYTES,
                block,
                &archive,
                &password,
                &mut input,
            );
            let outcome = decoder.for_each_entries(&mut |file, reader: &mut dyn Read| {
                let is_next = |(_, index): &(_, usize)| std::ptr::eq(&archive.files[*index], file);
                if let Some((name, _)) = files.next_if(is_next) {
                    let size = file.size;
                    let read: Content = Box::new(|| expansion::unpack_exactly(reader, size));
                    let checked = expansion::check_member(size, source.size).map_err(Error::from);
                    stopped =
                        each(Member { name, size, content: checked.and(Ok(read)) }).is_break();
                }
                Ok(!stopped && files.peek().is_some())
            });
            outcome.map_err(Failure::Library)
        };
        let mut refuse = |failure: Failure| {
            files.any(|(name, _)| {
                each(Member { name, size: 0, content: Err(failure.reason()) }).is_break()
            })
        };
        if stopped || outcome.is_err_and(&mut refuse) {
            break;
        }
    }
    Ok(())
}

/// Why the rest of a block's members are skipped.
enum Failure {
    Empty,
    Limit(crate::limits::Limit),
    Library(sevenz_rust2::Error),
}

impl Failure {
    fn reason(&self) -> Error {
        match self {
            Self::Empty => Error::Empty,
            Self::Limit(limit) => (*limit).into(),
            Self::Library(cause) => reason(cause),
        }
    }
}

fn reason(cause: &sevenz_rust2::Error) -> Error {
    use sevenz_rust2::Error::{BadSignature, Io, PasswordRequired, UnsupportedCompressionMethod};
    match cause {
        PasswordRequired => Error::Encrypted,
        UnsupportedCompressionMethod(method) if method.contains("AES") => Error::Encrypted,
        UnsupportedCompressionMethod(method) => Error::Compression(method.clone()),
        BadSignature(_) => Error::damaged("it is no 7z archive"),
        Io(cause, _) => Error::damaged(format!("the archive is cut off or corrupt ({cause})")),
        other => Error::damaged(format!("the archive is cut off or corrupt ({other})")),
    }
}
