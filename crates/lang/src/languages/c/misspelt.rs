//! Headers that only Windows and macOS find: their name is written in another case, or with `\` between folders.

use grade_base::source::SourceFile;

const STANDARD: &str = "assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h malloc.h math.h memory.h \
    stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h bits/stdc++.h \
    algorithm array bitset cassert cctype climits cmath cstdint cstdio cstdlib cstring ctime deque fstream functional \
    iomanip iostream limits list map memory numeric queue set sstream stack string unordered_map unordered_set \
    utility vector";

/// The header that a misspelt `#include` means: one of the submission's files, or a standard one.
pub(super) fn meant_header<'a>(written: &str, files: &'a [SourceFile]) -> Option<&'a str> {
    let ends_in = |path: &str, tail: &str| path == tail || path.ends_with(&format!("/{tail}"));
    let plain = written.replace('\\', "/").to_lowercase();
    if plain.starts_with(['/', '.']) || plain.contains("..") || files.iter().any(|file| ends_in(&file.path, written)) {
        return None;
    }
    let own = files.iter().map(|file| file.path.as_str()).find(|path| ends_in(&path.to_lowercase(), &plain));
    own.or_else(|| STANDARD.split(' ').find(|name| *name == plain && *name != written))
}
