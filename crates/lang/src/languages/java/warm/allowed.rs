//! The part of the Java and Kotlin libraries that a program may use and still run warm. It leads to no file, reflection
//! or JVM-wide setting, so a new class loader and new streams make a used JVM as good as a fresh one.

use super::classfile::{ClassFile, Member};
use anyhow::{Result, bail, ensure};
use itertools::Itertools;

/// Classes with all their members and nested classes, by package.
const OPEN: &[(&str, &str)] = &[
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
         StringWriter Writer CharArrayReader CharArrayWriter FilterInputStream FilterOutputStream LineNumberReader \
         PushbackInputStream PushbackReader",
    ),
    (
        "java/util",
        "AbstractCollection AbstractList AbstractMap AbstractQueue AbstractSequentialList AbstractSet ArrayDeque \
         ArrayList Arrays Base64 BitSet Calendar Collection Date GregorianCalendar RandomAccess SplittableRandom \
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
    ("java/text", "DateFormat DecimalFormat DecimalFormatSymbols SimpleDateFormat NumberFormat"),
    ("java/time", "DayOfWeek Duration LocalDate LocalDateTime LocalTime Month Period Year YearMonth"),
    ("java/time/chrono", "ChronoLocalDate"),
    ("java/time/format", "DateTimeFormatter"),
    ("java/time/temporal", "ChronoUnit Temporal TemporalAccessor TemporalUnit"),
    ("java/util/concurrent", "ArrayBlockingQueue ConcurrentLinkedQueue LinkedBlockingDeque LinkedBlockingQueue"),
    ("java/util/concurrent/atomic", "AtomicBoolean AtomicInteger AtomicIntegerArray AtomicLong AtomicReference"),
    ("java/awt", "Point"),
    ("java/awt/geom", "Line2D Point2D"),
    ("kotlin", "KotlinNothingValueException Lazy LazyKt Pair Triple TuplesKt UInt ULong Unit UnsignedKt _Assertions"),
    (
        "kotlin/collections",
        "ArrayDeque ArraysKt CharIterator CollectionsKt Grouping GroupingKt IndexedValue IntIterator LongIterator MapsKt \
         SetsKt",
    ),
    ("kotlin/comparisons", "ComparisonsKt"),
    ("kotlin/enums", "EnumEntries EnumEntriesKt"),
    ("kotlin/internal", "ProgressionUtilKt"),
    ("kotlin/io", "CloseableKt ConsoleKt"),
    ("kotlin/jvm/internal", "ArrayIteratorKt DefaultConstructorMarker Intrinsics Lambda Ref StringCompanionObject"),
    ("kotlin/math", "MathKt"),
    (
        "kotlin/ranges",
        "CharProgression CharRange ClosedRange IntProgression IntRange LongProgression LongRange RangesKt",
    ),
    ("kotlin/sequences", "Sequence SequencesKt"),
    ("kotlin/text", "CharsKt Charsets MatchResult Regex StringsKt"),
];

/// Classes with just these members. None has a static member that a subclass could reach instead.
const PARTLY_OPEN: &[(&str, &str)] = &[
    (
        "java/lang/System",
        "arraycopy currentTimeMillis err exit getProperty getenv in lineSeparator nanoTime out setErr setIn setOut",
    ),
    ("java/lang/Class", "desiredAssertionStatus getName getSimpleName"),
    ("java/util/Locale", "ENGLISH KOREA KOREAN ROOT UK US getDefault"),
    ("kotlin/io/TextStreamsKt", "forEachLine lineSequence readLines readText"),
    // The driver's stand-in is final.
    ("java/lang/Thread", "join start"),
    ("java/lang/ThreadGroup", ""),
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

/// Members that are refused on any class, since a program's own classes inherit them.
const CLOSED_NAMES: &str = "intern parallel parallelMultiply parallelPrefix parallelSetAll parallelSort parallelStream \
    wait groupingByConcurrent toConcurrentMap toUnmodifiableMap toUnmodifiableSet";
/// The names through which a hash code can show: in the order of a collection, or as a number.
const HASH_ORDERED: [&str; 3] = ["java/util/HashMap", "java/util/HashSet", "java/util/Hashtable"];
const HASH_SHOWING_NAMES: &str = "deepHashCode groupingBy hash hashCode hashMapOf hashSetOf toHashSet toMap toSet";
/// The names through which the order of a map or a set can show.
const MAP_WALKS: &str = "entrySet forEach keySet putAll toString values";
const SET_WALKS: &str = "forEach iterator stream toArray toString";
/// Kotlin's buffer for stdin, and what uses it.
const STATEFUL_LIBRARY: [&str; 2] = ["kotlin/io/ConsoleKt", "kotlin/io/LineReader"];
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
    let has_only_interfaces = ["java/util/function", "kotlin/jvm/functions", "kotlin/jvm/internal/markers"];
    has_only_interfaces.contains(&package) || OPEN.iter().any(is_listed)
}

/// Whether a class is in Kotlin's own packages, where kotlinc lets no program put one.
pub(super) fn is_library(class: &str) -> bool {
    class.starts_with("kotlin/")
}

pub(super) fn is_stateful_library(class: &str) -> bool {
    STATEFUL_LIBRARY.contains(&class)
}

/// The classes in a descriptor such as `([ILjava/lang/String;)V`.
fn classes_in(descriptor: &str) -> impl Iterator<Item = &str> {
    descriptor.split(';').filter_map(|part| Some(part.split_once('L')?.1))
}

/// `own` are the program's classes. The error names the first thing that is not allowed.
pub(super) fn check(file: &ClassFile<'_>, own: &[&str]) -> Result<()> {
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
        // Only as a way to get a large stack.
        ("java/lang/Thread", "<init>") => member.descriptor.ends_with("Ljava/lang/String;J)V"),
        (class, name) => match PARTLY_OPEN.iter().find(|(open, _)| *open == class) {
            Some((_, names)) => lists(names, name),
            None => !lists(CLOSED_NAMES, name),
        },
    }
}

/// Each JVM draws the order of `Map.of` and `Set.of` at random and keeps it, so they may serve only to look things up.
pub(super) fn check_salted_order(program: &[ClassFile<'_>]) -> Result<()> {
    let members: Vec<Member<'_>> = program.iter().map(ClassFile::members).flatten_ok().try_collect()?;
    let uses = |classes: &[&str], names: &str| {
        members.iter().any(|member| classes.contains(&member.class) && lists(names, member.name))
    };
    let passes_collection = members.iter().any(|member| {
        let parameters = member.descriptor.split(')').next().unwrap_or_default();
        classes_in(parameters).any(|class| ["java/util/Collection", "java/lang/Iterable"].contains(&class))
    });
    let walks_set =
        passes_collection || uses(&["java/util/Set", "java/util/Collection", "java/lang/Iterable"], SET_WALKS);
    let walks_map = uses(&["java/util/Map", "java/util/HashMap", "java/util/LinkedHashMap"], MAP_WALKS);
    ensure!(!(walks_map && uses(&["java/util/Map"], "of ofEntries copyOf")), "it could show the order of a Map.of");
    ensure!(!(walks_set && uses(&["java/util/Set"], "of copyOf")), "it could show the order of a Set.of");
    Ok(())
}

/// Whether identity hashes, which a used JVM hands out differently, could decide what the class prints.
pub(super) fn may_show_hashes(file: &ClassFile<'_>) -> Result<bool> {
    Ok(file.classes()?.iter().any(|class| HASH_ORDERED.contains(class))
        || file.members()?.iter().any(|member| {
            // A switch on strings calls String.hashCode.
            member.class != "java/lang/String" && lists(HASH_SHOWING_NAMES, member.name)
        }))
}
