//! The part of the Java library that a program may use and still run warm. It leads to no thread, file, clock,
//! reflection or JVM-wide setting, so a new class loader and new streams make a used JVM as good as a fresh one.

use super::classfile::{ClassFile, Member};
use anyhow::{Result, bail, ensure};

/// Classes with all their members and nested classes, by package.
const OPEN: [(&str, &str); 8] = [
    (
        "java/lang",
        "Appendable AssertionError AutoCloseable Boolean Byte CharSequence Character Cloneable Comparable Double Enum \
         Error Float IncompatibleClassChangeError Integer Iterable Long Math NoSuchFieldError Number Object Record \
         Readable Runnable Short StrictMath String StringBuffer StringBuilder Throwable Void",
    ),
    (
        "java/io",
        "BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter ByteArrayInputStream \
         ByteArrayOutputStream Closeable DataInputStream DataOutputStream Flushable InputStream InputStreamReader \
         OutputStream OutputStreamWriter PrintStream PrintWriter Reader Serializable StreamTokenizer StringReader \
         StringWriter Writer",
    ),
    (
        "java/util",
        "AbstractCollection AbstractList AbstractMap AbstractSet ArrayDeque ArrayList Arrays BitSet Collection \
         Collections Comparator Deque DoubleSummaryStatistics EnumMap EnumSet Enumeration HashMap HashSet Hashtable \
         IntSummaryStatistics Iterator LinkedHashMap LinkedHashSet LinkedList List ListIterator LongSummaryStatistics \
         Map NavigableMap NavigableSet Objects Optional OptionalDouble OptionalInt OptionalLong PrimitiveIterator \
         PriorityQueue Queue Random Scanner Set SortedMap SortedSet Stack StringJoiner StringTokenizer TreeMap TreeSet \
         Vector",
    ),
    ("java/util/stream", "Collector Collectors DoubleStream IntStream LongStream Stream"),
    ("java/util/regex", "MatchResult Matcher Pattern"),
    ("java/math", "BigDecimal BigInteger MathContext RoundingMode"),
    ("java/nio/charset", "Charset StandardCharsets"),
    ("java/text", "DecimalFormat NumberFormat"),
];

/// Classes with just these members. None has a static member that a subclass could reach instead.
const PARTLY_OPEN: [(&str, &str); 13] = [
    ("java/lang/System", "arraycopy err exit getProperty in lineSeparator out setErr setIn setOut"),
    ("java/lang/Class", "desiredAssertionStatus"),
    ("java/util/Locale", "ENGLISH KOREA ROOT US"),
    // What javac makes of concatenation, lambdas, records and switches.
    ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants"),
    ("java/lang/invoke/LambdaMetafactory", "metafactory"),
    ("java/lang/runtime/ObjectMethods", "bootstrap"),
    ("java/lang/runtime/SwitchBootstraps", "typeSwitch"),
    ("java/lang/invoke/CallSite", ""),
    ("java/lang/invoke/MethodHandle", ""),
    ("java/lang/invoke/MethodHandles", ""),
    ("java/lang/invoke/MethodHandles$Lookup", ""),
    ("java/lang/invoke/MethodType", ""),
    ("java/lang/invoke/TypeDescriptor", ""),
];

/// Refused on any class, since a program's own classes inherit them.
const CLOSED_NAMES: &str = "intern parallel parallelMultiply parallelPrefix parallelSetAll parallelSort parallelStream \
    wait groupingByConcurrent toConcurrentMap toUnmodifiableMap toUnmodifiableSet";
/// Where a hash code can show: in the order of a collection, or as a number.
const HASH_ORDERED: [&str; 3] = ["java/util/HashMap", "java/util/HashSet", "java/util/Hashtable"];
const HASH_SHOWING_NAMES: &str = "deepHashCode groupingBy hash hashCode toMap toSet";
/// A fresh JVM would prefer its own class to a program's of the same name.
const RESERVED: [&str; 8] = ["java/", "javax/", "jdk/", "sun/", "com/sun/", "org/ietf/", "org/w3c/", "org/xml/"];

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

fn is_open(class: &str) -> bool {
    let Some((package, name)) = class.rsplit_once('/') else { return false };
    let outer = name.split('$').next().unwrap_or(name);
    let is_listed =
        |(listed, names): &(&str, &str)| *listed == package && (lists(names, outer) || name.ends_with("Exception"));
    package == "java/util/function" || OPEN.iter().any(is_listed)
}

/// The classes in a descriptor such as `([ILjava/lang/String;)V`.
fn classes_in(descriptor: &str) -> impl Iterator<Item = &str> {
    descriptor.split(';').filter_map(|part| Some(part.split_once('L')?.1))
}

/// `own` are the program's classes. The error names the first thing that is not allowed.
pub fn check(file: &ClassFile<'_>, own: &[&str]) -> Result<()> {
    let name = file.name()?;
    ensure!(!RESERVED.iter().any(|package| name.starts_with(package)), "it has a class named {name}");
    // A finalizer runs on another thread, at any time.
    ensure!(!file.has_text("finalize"), "it has a finalizer");

    let members = file.members()?;
    let named = file.classes()?.into_iter().flat_map(|class| match class.starts_with('[') {
        true => classes_in(class).collect(),
        false => vec![class],
    });
    for class in named.chain(members.iter().flat_map(|member| classes_in(member.descriptor))) {
        let is_known = own.contains(&class) || is_open(class) || PARTLY_OPEN.iter().any(|(open, _)| *open == class);
        ensure!(is_known, "it uses {}", class.replace('/', "."));
    }
    match members.iter().find(|member| !is_allowed(member)) {
        Some(member) => bail!("it uses {}.{}", member.class.replace('/', "."), member.name),
        None => Ok(()),
    }
}

fn is_allowed(member: &Member<'_>) -> bool {
    match (member.class, member.name) {
        // These take a file's name.
        ("java/io/PrintStream" | "java/io/PrintWriter", "<init>") => {
            !member.descriptor.starts_with("(Ljava/lang/String;")
        }
        // Each JVM draws the order of these collections at random, and keeps it.
        ("java/util/Map" | "java/util/Set", "of" | "ofEntries" | "copyOf") => false,
        (class, name) => match PARTLY_OPEN.iter().find(|(open, _)| *open == class) {
            Some((_, names)) => lists(names, name),
            None => !lists(CLOSED_NAMES, name),
        },
    }
}

/// Whether identity hashes, which a used JVM hands out differently, could decide what the class prints.
pub fn may_show_hashes(file: &ClassFile<'_>) -> Result<bool> {
    Ok(file.classes()?.iter().any(|class| HASH_ORDERED.contains(class))
        || file.members()?.iter().any(|member| {
            // A switch on strings calls String.hashCode.
            member.class != "java/lang/String" && lists(HASH_SHOWING_NAMES, member.name)
        }))
}
