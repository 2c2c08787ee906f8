//! Unpacks a zip into the cache, and nowhere else.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::cache::{Cache, CacheEntry};
use super::digest::{CacheKey, Digest};
use super::error::{Error, ErrorKind, Result};
use super::{alias, files, interrupt, text};

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 4096 * files::MIB;
const MAX_LINK_BYTES: u64 = 4096;

type Archive = ZipArchive<BufReader<File>>;

/// Kattis also calls its zips `.kpp`.
pub(crate) fn is_zip(path: &Path) -> bool {
    matches!(&*files::extension_of(path), "zip" | "kpp") && path.is_file()
}

/// The entry, and the folder in it that stands for the zip.
pub(crate) fn open(path: &Path, cache: &Cache) -> Result<(CacheEntry, PathBuf)> {
    let mut archive = read(path)?;
    let names = checked_names(&mut archive).map_err(|error| error.in_file(path))?;
    // A problem is named after its folder. Polygon adds `$linux` or `$windows`.
    let stem = files::name_of(&path.with_extension(""));
    let stem = stem.split('$').next().unwrap_or_default().trim_start_matches('.');
    let stem = if stem.is_empty() { "problem" } else { stem };

    let key = CacheKey::new("zip").path(path).and(Digest::of_file(path)?).finish();
    let Ok(entry) = cache.get_or_make(&key, |draft| {
        unpack(&mut archive, &names, &draft.join(stem)).map_err(|error| error.in_file(path))?;
        Ok(Ok::<_, std::convert::Infallible>(()))
    })?;
    let mut folder = entry.path.join(stem);
    folder.extend(only_folder(&names));
    alias::add(&folder, path);
    Ok((entry, folder))
}

/// Whether one of its files has one of these names, at any depth.
pub(crate) fn holds_any(path: &Path, wanted: &[&str]) -> bool {
    let is_wanted = |name: &PathBuf| wanted.iter().any(|wanted| name.ends_with(wanted));
    // One that is damaged or refused is worth the message that says why.
    let names = read(path).and_then(|mut archive| checked_names(&mut archive));
    names.map_or(true, |names| names.iter().any(is_wanted))
}

fn read(path: &Path) -> Result<Archive> {
    let damaged =
        |error| unreadable(format!("it is cut short, or is no zip ({error})")).in_file(path);
    ZipArchive::new(BufReader::new(files::open(path)?)).map_err(damaged)
}

fn unreadable(cause: impl ToString) -> Error {
    Error::usage(format!("it cannot be unpacked: {}", text::line(&cause.to_string())))
}

/// Refuses a zip by its table of contents, before anything is written.
fn checked_names(archive: &mut Archive) -> Result<Vec<PathBuf>> {
    let (mut names, mut total, count) = (Vec::new(), 0_u64, archive.len());
    for index in 0..count {
        let entry = archive.by_index_raw(index).map_err(unreadable)?;
        // Some tools on Windows write their own separator.
        let written = entry.name().map_err(unreadable)?.replace('\\', "/");
        let (name, shown) = (Path::new(&written), text::line(&written));
        if !files::is_inward(name) {
            return Err(Error::usage(format!("`{shown}` would lie outside the zip's folder")));
        }
        if entry.size() > files::DATA_LIMIT {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("`{shown}` unpacks to more than 1 GiB"),
            ));
        }
        total += entry.size();
        check_size(count, total)?;
        names.push(name.strip_prefix(".").unwrap_or(name).to_owned());
    }
    Ok(names)
}

fn check_size(files: usize, bytes: u64) -> Result<()> {
    let too_large = |cause: String| Err(Error::new(ErrorKind::TooLarge, cause));
    if files > MAX_ENTRIES {
        return too_large(format!("it has more than {MAX_ENTRIES} files"));
    }
    if bytes > MAX_BYTES {
        return too_large("it unpacks to more than 4 GiB".into());
    }
    Ok(())
}

/// The folder that holds all the files, if one does.
fn only_folder(names: &[PathBuf]) -> Option<&std::ffi::OsStr> {
    let tops = names.iter().filter_map(|name| name.iter().next());
    let mut tops = tops.filter(|top| !files::is_clutter(top.as_ref()));
    let first = tops.next()?;
    let has_inner = names.iter().any(|name| name.starts_with(first) && name != first);
    (has_inner && tops.all(|top| top == first)).then_some(first)
}

fn unpack(archive: &mut Archive, names: &[PathBuf], into: &Path) -> Result<()> {
    files::create_folder(into)?;
    let mut links = Vec::new();
    for (index, name) in names.iter().enumerate() {
        interrupt::check()?;
        let about = |error: Error| error.about(&name.to_string_lossy());
        let mut entry = archive.by_index(index).map_err(|error| about(unreadable(error)))?;
        let path = into.join(name);
        let is_taken = if entry.is_dir() { path.is_file() } else { path.is_dir() };
        if is_taken || name.ancestors().skip(1).any(|folder| into.join(folder).is_file()) {
            return Err(about(Error::usage("one name stands for both a file and a folder")));
        }
        if entry.is_dir() {
            files::create_folder(&path)?;
        } else if entry.is_symlink() {
            let target = io::read_to_string(entry.take(MAX_LINK_BYTES));
            links.push((name, target.map_err(|error| about(unreadable(error)))?));
        } else {
            let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or(0));
            files::create_folder(files::folder_of(&path))?;
            let mut file = File::create(&path).map_err(|error| Error::writing(&path, &error))?;
            let copied = io::copy(&mut (&mut entry).take(size + 1), &mut file);
            if copied.map_err(|error| about(unreadable(error)))? > size {
                return Err(about(Error::usage("it is larger than the zip says")));
            }
            if mode & 0o100 != 0 {
                files::make_executable(&path)?;
            }
        }
    }
    // Last, so that no file is written through one.
    let escape = |name: &Path| {
        Error::usage(format!("the link `{}` leads to nothing in the zip", text::path(name)))
    };
    for (name, target) in &links {
        if name.ancestors().skip(1).any(|folder| into.join(folder).is_symlink()) {
            return Err(escape(name));
        }
        files::place_link(&into.join(name), target.as_ref())?;
    }
    let root = files::real_path(into)?;
    let stays_inside =
        |name: &Path| into.join(name).canonicalize().is_ok_and(|real| real.starts_with(&root));
    if let Some((name, _)) = links.iter().find(|(name, _)| !stays_inside(name)) {
        return Err(escape(name));
    }
    if links.is_empty() { Ok(()) } else { check_size_through_links(into) }
}

/// A few links to folders can stand for any number of files.
fn check_size_through_links(folder: &Path) -> Result<()> {
    let mut total = 0;
    for (count, entry) in files::walk(folder, |_| true).enumerate() {
        interrupt::check()?;
        total += entry.and_then(|entry| entry.metadata()).map_or(0, |it| it.len());
        check_size(count, total).map_err(|error| error.about("with its links followed"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::write::SimpleFileOptions;

    use super::*;

    /// A text that starts with `->` makes a link.
    fn opened(entries: &[(&str, &str)], edit: impl Fn(&mut [u8])) -> Result<Vec<PathBuf>> {
        let mut writer = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, content) in entries {
            match content.strip_prefix("->") {
                Some(target) => {
                    writer.add_symlink(*name, target, SimpleFileOptions::default()).unwrap()
                }
                None => {
                    writer.start_file(*name, SimpleFileOptions::default()).unwrap();
                    writer.write_all(content.as_bytes()).unwrap();
                }
            }
        }
        let mut bytes = writer.finish().unwrap().into_inner();
        edit(&mut bytes);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("p.zip");
        files::place(&path, &bytes).unwrap();
        let (_entry, root) = open(&path, &Cache::at(Some(folder.path().join("cache")), u64::MAX))?;
        assert_eq!(alias::shown(&root.join("a")), path.join("a"));
        files::files_under(&root)
    }

    fn refusal(entries: &[(&str, &str)], edit: impl Fn(&mut [u8])) -> String {
        opened(entries, edit).unwrap_err().to_string()
    }

    /// Changes the size that the table of contents gives for each file.
    fn claiming(size: u32) -> impl Fn(&mut [u8]) {
        move |bytes| {
            for at in memchr::memmem::find_iter(bytes, b"PK\x01\x02").collect::<Vec<_>>() {
                bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
            }
        }
    }

    #[test]
    fn a_single_top_folder_is_entered_whatever_else_a_system_adds() {
        let entries = [("p/a", "1"), ("p\\b\\c", "2"), ("p/d", "->b/c"), ("__MACOSX/p/._a", "")];
        assert_eq!(opened(&entries, |_| {}).unwrap(), ["a", "b/c", "d"].map(PathBuf::from));
        assert_eq!(opened(&[("a", "1")], |_| {}).unwrap(), [PathBuf::from("a")]);
    }

    #[test]
    fn nothing_may_lie_or_lead_outside() {
        for name in ["../a", "a/../../b", "/a", "..\\a"] {
            assert!(refusal(&[(name, "")], |_| {}).contains("outside the zip's folder"), "{name}");
        }
        for links in [&[("a", "->..")][..], &[("a", "->."), ("a/b", "->..")], &[("a", "->b")]] {
            assert!(refusal(links, |_| {}).contains("leads to nothing in the zip"), "{links:?}");
        }
    }

    #[test]
    fn sizes_are_held_to_the_limits_and_to_what_the_zip_says() {
        assert!(refusal(&[("a", "1")], claiming(1 << 31)).contains("more than 1 GiB"));
        let five = ["a", "b", "c", "d", "e"].map(|name| (name, "1"));
        assert!(refusal(&five, claiming(1 << 30)).contains("more than 4 GiB"));
        let link = |n: u32| [format!("{}/{}", n / 8, n % 8), format!("->../{}", n / 8 + 1)];
        let links: Vec<_> = (0..48).map(link).collect();
        let links = links.iter().map(|[name, target]| (&**name, &**target)).chain([("6/a", "")]);
        assert!(refusal(&links.collect::<Vec<_>>(), |_| {}).contains("more than 100000 files"));
        assert!(refusal(&[("a", "1234567")], claiming(2)).contains("p.zip: a: "));
    }

    #[test]
    fn a_damaged_zip_is_named_as_such() {
        assert!(refusal(&[("a", "1")], |bytes| bytes.fill(0)).contains("cut short, or is no zip"));
        for names in [["a", "a/b/c"], ["a/b", "a"]] {
            assert!(refusal(&names.map(|name| (name, "")), |_| {}).contains("a file and a folder"));
        }
    }
}
