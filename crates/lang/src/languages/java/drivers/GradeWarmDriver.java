import com.sun.management.ThreadMXBean;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Runs one Java program many times in this JVM, each time with new copies of its classes and new standard streams.
 * The classes have been vetted: they can reach no file or setting, and no thread but their own.
 * session.rs describes the replies.
 */
public final class GradeWarmDriver {
    /** In a fresh process each write is a system call. */
    private static final long MICROSECONDS_PER_WRITE = 2;
    /** Frames differ in size with what has been compiled, so a case that needs more of its stack runs cold. */
    private static final long STACK_SHARE = 16;

    private static final DataInputStream REQUESTS =
            new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    private static final OutputStream REPLIES =
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
    private static final ThreadMXBean METER = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    /** A language's library, which keeps no state and so is loaded once. */
    private static final Map<String, byte[]> LIBRARY = new HashMap<>();
    private static final ClassLoader LIBRARY_LOADER = new Loader(LIBRARY, ClassLoader.getSystemClassLoader());
    private static final ByteArrayOutputStream PRINTED = new ByteArrayOutputStream();

    private static String mainClass;
    private static long outputLimit;
    private static boolean mindsIdentityHashes;
    private static boolean hasStaticState;
    private static ClassLoader loader;
    private static String encoding;
    private static Case current;

    private GradeWarmDriver() {}

    /**
     * Takes the main class, the most bytes to print, whether identity hashes could show in the output, and whether the
     * classes have static state.
     */
    public static void main(String[] arguments) throws IOException {
        mainClass = arguments[0];
        outputLimit = Long.parseLong(arguments[1]);
        mindsIdentityHashes = Boolean.parseBoolean(arguments[2]);
        String older = System.getProperty("sun.stdout.encoding", Charset.defaultCharset().name());
        encoding = System.getProperty("stdout.encoding", older);
        hasStaticState = Boolean.parseBoolean(arguments[3]);
        readClasses(CLASSES);
        readClasses(LIBRARY);
        reply("ready", 0, 0);
        try {
            while (true) {
                byte[] input = readBlock();
                runCase(input);
                // The JDK draws hashes as it loads a part of itself, and only once. The program's own draws come again.
                if (current.drewHash) {
                    runCase(input);
                }
                reply(current.status, current.nanoseconds / 1000 + current.writes * MICROSECONDS_PER_WRITE, current.bytes);
            }
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void runCase(byte[] input) {
        PRINTED.reset();
        current = new Case();
        current.metered(() -> current.run(input));
    }

    /** Stands in for System.exit. The case is over at once, whatever the program does with the error. */
    public static void exit(int code) {
        current.end(code == (code & 255) ? Integer.toString(code) : "failed");
        throw new Error();
    }

    /** Stands in for the JDK's own, to leave the hashes that it draws out of the program's count. */
    public static CallSite metafactory(MethodHandles.Lookup caller, String name, MethodType factory, MethodType erased,
            MethodHandle body, MethodType exact) throws LambdaConversionException {
        int before = nextHash();
        CallSite site = LambdaMetafactory.metafactory(caller, name, factory, erased, body, exact);
        current.lastOwnHash += nextHash() - before + 1;
        return site;
    }

    /** The JVM has been told to hand out identity hashes in sequence. */
    private static int nextHash() {
        return new Object().hashCode();
    }

    // Its replacement, threadId, is too new.
    @SuppressWarnings("deprecation")
    private static long allocatedBytes() {
        return METER.getThreadAllocatedBytes(Thread.currentThread().getId());
    }

    private static void readClasses(Map<String, byte[]> classes) throws IOException {
        for (int left = REQUESTS.readInt(); left > 0; left--) {
            classes.put(new String(readBlock(), StandardCharsets.UTF_8).replace('/', '.'), readBlock());
        }
    }

    private static byte[] readBlock() throws IOException {
        byte[] block = new byte[REQUESTS.readInt()];
        REQUESTS.readFully(block);
        return block;
    }

    private static void reply(String status, long cpuMicroseconds, long memory) throws IOException {
        StringBuilder line = new StringBuilder(status).append(' ').append(cpuMicroseconds).append(' ').append(memory);
        REPLIES.write(line.append(' ').append(PRINTED.size()).append('\n').toString().getBytes(StandardCharsets.UTF_8));
        PRINTED.writeTo(REPLIES);
        REPLIES.flush();
    }

    /** Stands in for Thread, as programs use it to get a large stack. Its case waits for it. */
    public static final class CaseThread extends Thread {
        public CaseThread(ThreadGroup group, Runnable task, String name, long stack) {
            super(group, task, name, stack > 0 ? stack / STACK_SHARE + 1 : 0);
            // Only a fresh process's stderr tells this from a wrong answer.
            setUncaughtExceptionHandler((thread, error) -> current.end("unsure"));
        }

        @Override
        public void start() {
            super.start();
            current.threads.add(this);
        }

        @Override
        public void run() {
            current.metered(super::run);
        }
    }

    private static final class Case {
        private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
        private volatile String status;
        private long nanoseconds;
        private long bytes;
        private long writes;
        private int lastOwnHash;
        private boolean drewHash;
        /** System.out may hold back a byte that was written alone, and lose it at exit. */
        private boolean hasUnflushedByte;

        /** Charges the case for what this thread does in `work`. */
        void metered(Runnable work) {
            long cpuBefore = METER.getCurrentThreadCpuTime();
            long allocatedBefore = allocatedBytes();
            try {
                work.run();
            } finally {
                synchronized (this) {
                    nanoseconds += METER.getCurrentThreadCpuTime() - cpuBefore;
                    bytes += allocatedBytes() - allocatedBefore;
                }
            }
        }

        void run(byte[] input) {
            try {
                System.setIn(new BufferedInputStream(new Input(input)));
                System.setOut(new PrintStream(new Output(true), true, encoding));
                System.setErr(new PrintStream(new Output(false), true, encoding));
                // Classes with no state of their own are kept, and with them their compiled code.
                if (hasStaticState || loader == null) {
                    loader = new Loader(CLASSES, LIBRARY_LOADER);
                }
                if (mindsIdentityHashes) {
                    // Linking a class draws its hash, which is not the program's doing.
                    for (String name : CLASSES.keySet()) {
                        loader.loadClass(name).hashCode();
                    }
                }
                Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
                if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) {
                    throw new NoSuchMethodException();
                }
                main.setAccessible(true);
                lastOwnHash = nextHash();
                String ending = invoke(main);
                while (!threads.isEmpty()) {
                    threads.remove().join();
                }
                end(ending);
                drewHash = mindsIdentityHashes && nextHash() != lastOwnHash + 1;
                if (drewHash) {
                    status = "unsure";
                }
            } catch (ReflectiveOperationException | LinkageError | IOException | InterruptedException unusual) {
                end("unsure");
            }
        }

        /** An exception is the program's own doing. An error may come from how it is run here. */
        private static String invoke(Method main) throws IllegalAccessException {
            try {
                main.invoke(null, (Object) new String[0]);
                return "0";
            } catch (InvocationTargetException | LinkageError crash) {
                return crash.getCause() instanceof RuntimeException ? "1" : "failed";
            }
        }

        synchronized void end(String how) {
            if (status == null) {
                status = hasUnflushedByte ? "unsure" : how;
            }
        }
    }

    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes, ClassLoader parent) {
            super(parent);
            this.classes = classes;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) {
                return getParent().loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    private static final class Input extends FilterInputStream {
        Input(byte[] bytes) {
            super(new ByteArrayInputStream(bytes));
        }

        /** A file lets a program skip past its end. */
        @Override
        public long skip(long count) throws IOException {
            super.skip(count);
            return count;
        }
    }

    private static final class Output extends OutputStream {
        private final boolean isStdout;

        Output(boolean isStdout) {
            this.isStdout = isStdout;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
            if (isStdout) {
                current.hasUnflushedByte = true;
            }
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            current.writes++;
            if (!isStdout || current.status != null) {
                return;
            }
            if (PRINTED.size() + (long) length > outputLimit) {
                current.end("unsure");
            } else {
                PRINTED.write(bytes, start, length);
            }
        }

        @Override
        public void flush() {
            if (isStdout) {
                current.hasUnflushedByte = false;
            }
        }

        @Override
        public void close() {
            flush();
        }
    }
}
