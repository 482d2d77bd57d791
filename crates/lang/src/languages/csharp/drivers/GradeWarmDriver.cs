using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;

/// <summary>
/// Runs one C# program many times in this process, each time with new standard streams and new static fields.
/// A case arrives as two descriptors on the socket that is stdin. warm/session.rs describes the replies.
/// </summary>
static class GradeWarmDriver {
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static |
        BindingFlags.Instance | BindingFlags.DeclaredOnly;
    const int TypeReferences = 0x01000000, MemberReferences = 0x0a000000, ProcessClock = 2;

    /// <summary>A program may use every type in these namespaces. None keeps state or reaches outside the process.</summary>
    static readonly string[] Namespaces = {
        "System.Collections.Generic", "System.Collections.ObjectModel", "System.Linq", "System.Numerics", "System.Text",
        "System.Text.RegularExpressions",
    };

    /// <summary>The same for single types, by their names without type parameters.</summary>
    static readonly string[] Types = (
        "Object ValueType Enum Void Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal " +
        "String Array Buffer Math Convert BitConverter Nullable Tuple ValueTuple Func Action Predicate Comparison Converter " +
        "Delegate MulticastDelegate AsyncCallback IAsyncResult IntPtr IComparable IEquatable IDisposable IFormatProvider " +
        "IFormattable ICloneable StringSplitOptions StringComparison StringComparer MidpointRounding TimeSpan DayOfWeek " +
        "RuntimeFieldHandle RuntimeTypeHandle IEnumerable IEnumerator ICollection IList BitArray Stream BufferedStream " +
        "TextReader TextWriter StreamReader StreamWriter StringReader StringWriter NumberStyles NumberFormatInfo " +
        "MethodImplOptions DebuggerBrowsableState").Split(' ');

    /// <summary>Of these types, a program may use the members whose names start as one of those listed.</summary>
    static readonly string[][] PartlyOpen = new[] {
        "Console Read Write get_In get_Out get_Error SetIn SetOut OpenStandard",
        "CultureInfo .ctor get_ GetCultureInfo CreateSpecificCulture set_CurrentCulture",
        "Thread get_CurrentThread get_CurrentCulture set_CurrentCulture",
        "Environment get_NewLine get_CurrentManagedThreadId",
        "Interlocked CompareExchange",
        "RuntimeHelpers InitializeArray",
        "DateTime .ctor Add Parse TryParse ToString op_ Subtract Is DaysIn get_Year get_Month get_Day get_Hour get_Minute",
        "Debug Assert Write",
    }.Select(entry => entry.Split(' ')).ToArray();

    [DllImport("libc")] static extern int dup(int descriptor);
    [DllImport("libc")] static extern int dup2(int from, int to);
    [DllImport("libc")] static extern int close(int descriptor);
    [DllImport("libc")] static extern IntPtr write(int descriptor, byte[] bytes, IntPtr length);
    [DllImport("libc")] static extern IntPtr recvmsg(int descriptor, IntPtr[] message, int flags);
    [DllImport("libc")] static extern int clock_gettime(int clock, long[] time);

    static int channel;

    /// <summary>Takes the program's assembly, in hexadecimal digits.</summary>
    static void Main(string[] arguments) {
        channel = dup(0);
        string digits = arguments[0];
        byte[] image = Enumerable.Range(0, digits.Length / 2).Select(at => Convert.ToByte(digits.Substring(2 * at, 2), 16)).ToArray();
        Assembly program = Assembly.Load(image);
        string used = Forbidden(program);
        if (used != null) {
            Send("refused 0 0 " + Encoding.UTF8.GetByteCount("it uses " + used) + "\nit uses " + used);
            return;
        }
        // An assembly with no state of its own is kept, and with it its compiled code.
        bool hasState = program.GetTypes().SelectMany(type => type.GetFields(Declared))
            .Any(field => field.IsStatic && !field.IsLiteral && !field.Name.StartsWith("<>f__") && !field.Name.StartsWith("$field-"));
        CultureInfo culture = CultureInfo.CurrentCulture;
        Encoding input = Console.InputEncoding, output = Console.OutputEncoding;
        Send("ready 0 0 0\n");
        while (TakeStreams()) {
            CultureInfo.CurrentCulture = culture;
            Console.SetIn(new StreamReader(Console.OpenStandardInput(), input));
            Console.SetOut(new StreamWriter(Console.OpenStandardOutput(), output) { AutoFlush = true });
            long microseconds = Microseconds(), bytes = GC.GetAllocatedBytesForCurrentThread();
            string ending = Run((hasState ? Assembly.Load(image) : program).EntryPoint);
            Send(ending + " " + (Microseconds() - microseconds) + " " + (GC.GetAllocatedBytesForCurrentThread() - bytes) + " 0\n");
        }
    }

    /// <summary>The name of something in the assembly that could act otherwise here than in a fresh process, or null.</summary>
    static string Forbidden(Assembly program) {
        Module module = program.ManifestModule;
        foreach (Type type in Table(TypeReferences, module.ResolveType)) {
            Type outer = type.DeclaringType ?? type;
            string name = outer.Name.Split('`')[0];
            bool isMarker = typeof(Attribute).IsAssignableFrom(outer) && !outer.Namespace.StartsWith("System.Security");
            // A program must not get to catch a lack of stack or memory, which depend on earlier cases.
            bool isError = typeof(Exception).IsAssignableFrom(outer) && !name.Contains("Stack") && !name.Contains("Memory");
            bool isOpen = Namespaces.Contains(outer.Namespace) && !name.Contains("Parallel") || Types.Contains(name);
            if (!isOpen && !isMarker && !isError && PartlyOpen.All(entry => entry[0] != name)) {
                return name;
            }
        }
        foreach (MemberInfo member in Table(MemberReferences, module.ResolveMember)) {
            string[] open = PartlyOpen.FirstOrDefault(entry => entry[0] == member.DeclaringType.Name);
            bool opensFile = member is ConstructorInfo && member.DeclaringType.Name.StartsWith("Stream") &&
                ((ConstructorInfo)member).GetParameters().Any(parameter => parameter.ParameterType == typeof(string));
            if (opensFile || member.Name == "get_StackTrace" || open != null && !open.Skip(1).Any(member.Name.StartsWith)) {
                return member.DeclaringType.Name + "." + member.Name;
            }
        }
        // A finalizer could run during a later case.
        return program.GetTypes().SelectMany(type => type.GetMethods(Declared))
            .FirstOrDefault(method => method.Name == "Finalize" || method.Attributes.HasFlag(MethodAttributes.PinvokeImpl))?.Name;
    }

    /// <summary>What the rows of a table of metadata refer to. A member of a generic type's parameter is left out.</summary>
    static System.Collections.Generic.List<T> Table<T>(int table, Func<int, T> resolve) {
        var rows = new System.Collections.Generic.List<T>();
        for (int row = 1;; row++) {
            try {
                rows.Add(resolve(table | row));
            } catch (ArgumentOutOfRangeException) {
                return rows;
            } catch (Exception error) when (table == MemberReferences && (error is ArgumentException || error is BadImageFormatException)) {
            }
        }
    }

    /// <summary>Makes the two descriptors of the next case stdin and stdout. False when there are no more cases.</summary>
    static bool TakeStreams() {
        const int room = 24;
        IntPtr memory = Marshal.AllocHGlobal(64), vector = memory + 8, control = memory + 32;
        Marshal.WriteIntPtr(vector, memory);
        Marshal.WriteInt64(vector + 8, 1);
        // A `struct msghdr` of a 64-bit Linux.
        IntPtr[] message = { IntPtr.Zero, IntPtr.Zero, vector, (IntPtr)1, control, (IntPtr)room, IntPtr.Zero };
        bool hasCase = (long)recvmsg(channel, message, 0) == 1;
        for (int standard = 0; hasCase && standard < 2; standard++) {
            int received = Marshal.ReadInt32(control + 16 + 4 * standard);
            dup2(received, standard);
            close(received);
        }
        Marshal.FreeHGlobal(memory);
        return hasCase;
    }

    /// <summary>Gives the case's status.</summary>
    static string Run(MethodInfo main) {
        try {
            int code = main.Invoke(null, main.GetParameters().Select(_ => (object)new string[0]).ToArray()) as int? ?? 0;
            return code == (code & 255) ? code.ToString() : "failed";
        } catch (Exception) {
            return "failed";
        }
    }

    static long Microseconds() {
        long[] time = new long[2];
        clock_gettime(ProcessClock, time);
        return time[0] * 1000000 + time[1] / 1000;
    }

    static void Send(string text) {
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        write(channel, bytes, (IntPtr)bytes.Length);
    }
}
