// In a package of its own, so that no class of a submission's hides one of the library's.
package grade;

import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes the calls on stdin to a submission's method or class, and reports on them as call/step.rs describes. */
public final class GradeCall {
    private static final String OWNER = "@OWNER@";
    private static final String CALLEES = "@CALLEES@";
    /** The arguments of a longer call are not watched for changes. */
    private static final int MAX_WATCHED = 4096;

    private final PrintStream result = System.out;
    private final boolean hasSteps = GradeCallValues.FLAGS.contains("steps");
    private final Object[] objects = new Object[2];
    /** The arguments of the call that is being made, for the method that was chosen. */
    private Object[] arguments;

    private GradeCall() {}

    public static void main(String[] unused) throws Exception {
        String script = new String(System.in.readAllBytes(), "UTF-8");
        GradeCall driver = new GradeCall();
        System.setOut(System.err);
        try {
            Class<?> owner = Class.forName(OWNER);
            if (GradeCallValues.FLAGS.contains("prints")) {
                driver.step("ready", "", "");
                System.setOut(driver.result);
            }
            for (String call : script.split("\n")) {
                if (!driver.make(owner, call)) {
                    break;
                }
            }
        } catch (InvocationTargetException | ExceptionInInitializerError failure) {
            report(failure.getCause());
        }
    }

    private void send(String line) throws Exception {
        result.write(line.concat("\n").getBytes("UTF-8"));
        result.flush();
    }

    private void step(String word, String label, String list) throws Exception {
        send(String.join(" ", "\u001e=>", word, label, list));
    }

    /** Returns whether the next call can be made. */
    private boolean make(Class<?> owner, String call) throws Exception {
        String head = call.substring(0, call.indexOf('('));
        String label = head.contains(".") ? head.substring(head.indexOf('.') + 1) : "";
        String[] callee = null;
        for (String entry : CALLEES.split(";")) {
            callee = entry.startsWith(label.concat(",")) ? entry.split(",", -1) : callee;
        }
        String form = callee[1];
        boolean isFunction = form.equals("function");
        int object = isFunction ? 0 : call.charAt(0) - 'a';
        List<Executable> named = candidates(owner, form, form.equals("text") ? "toString" : callee[2]);
        Executable chosen;
        try {
            chosen = choose(named, call);
        } catch (InvocationTargetException inArgument) {
            return raised(inArgument, callee);
        }
        Field field = chosen == null && !label.isEmpty() ? attribute(owner, form, callee[2], call) : null;
        boolean needsObject = isFunction && chosen != null && !Modifier.isStatic(chosen.getModifiers());
        objects[object] = needsObject ? create(owner) : objects[object];
        if (chosen == null && field == null || needsObject && objects[object] == null) {
            if (hasSteps) {
                step(named.isEmpty() && !label.isEmpty() ? "missing" : "refused", label, "");
            } else {
                send("\n=> !");
            }
            return false;
        }
        List<String> before = isFunction && call.length() <= MAX_WATCHED ? spelledArguments() : List.of();
        Object value = null;
        try {
            if (chosen instanceof Constructor) {
                objects[object] = ((Constructor<?>) chosen).newInstance(arguments);
            } else if (chosen != null) {
                value = ((Method) chosen).invoke(objects[object], arguments);
            } else if (form.equals("assignment")) {
                field.set(objects[object], arguments[0]);
            } else {
                value = field.get(objects[object]);
            }
        } catch (InvocationTargetException failure) {
            return raised(failure, callee);
        }
        StringBuilder values = new StringBuilder(callee[3].contains("ignores") ? "null" : GradeCallValues.spell(value, callee[6]));
        reportChanges(before);
        for (String index : callee[4].isEmpty() ? new String[0] : callee[4].split(" ")) {
            values.append(", ").append(GradeCallValues.spell(arguments[Integer.parseInt(index)], callee[6]));
        }
        if (hasSteps) {
            step("returned", label, values.insert(0, '[').append(']').toString());
        } else {
            send(values.insert(0, "\n=> ").toString());
        }
        return true;
    }

    /** Reports an exception where one may be due. Returns whether the next call can be made. */
    private boolean raised(InvocationTargetException failure, String[] callee) throws Exception {
        if (!callee[3].contains("raises") || failure.getCause() instanceof VirtualMachineError) {
            throw failure;
        }
        List<String> types = new ArrayList<>(List.of("@LANGUAGE@"));
        for (Class<?> type = failure.getCause().getClass(); type != null; type = type.getSuperclass()) {
            types.add(type.getSimpleName());
        }
        step("raised", callee[0], GradeCallValues.spell(types, ""));
        return !callee[0].isEmpty();
    }

    /** The one value of an object's getter or else its field, with one of these names. Empty if it has neither. */
    static List<Object> fieldOf(Object object, String names) throws ReflectiveOperationException {
        boolean isText = names.equals("str");
        for (Executable getter : candidates(object.getClass(), isText ? "text" : "method", isText ? "toString" : names)) {
            if (getter.getParameterCount() == 0) {
                getter.trySetAccessible();
                return Arrays.asList(new Object[] {((Method) getter).invoke(object)});
            }
        }
        Field field = field(object.getClass(), names);
        return field == null ? List.of() : Arrays.asList(new Object[] {field.get(object)});
    }

    private List<String> spelledArguments() throws ReflectiveOperationException {
        List<String> spelled = new ArrayList<>();
        for (Object argument : arguments) {
            spelled.add(GradeCallValues.spell(argument, ""));
        }
        return spelled;
    }

    private void reportChanges(List<String> before) throws Exception {
        List<Integer> changed = new ArrayList<>();
        for (int index = 0; index < before.size(); index++) {
            if (!before.get(index).equals(GradeCallValues.spell(arguments[index], ""))) {
                changed.add(index);
            }
        }
        if (!changed.isEmpty()) {
            step("changed", "", changed.toString());
        }
    }

    /** A function may be private, but no member of a class. Those of an earlier name and of a subclass come first. */
    private static List<Executable> candidates(Class<?> owner, String form, String names) {
        boolean isFunction = form.equals("function");
        List<Executable> all = new ArrayList<>();
        if (form.equals("constructor")) {
            all.addAll(Arrays.asList(Modifier.isAbstract(owner.getModifiers()) ? new Executable[0] : owner.getDeclaredConstructors()));
            return all;
        }
        for (Class<?> kind = owner; kind != null && GradeCallValues.isOwn(kind); kind = isFunction ? null : kind.getSuperclass()) {
            all.addAll(Arrays.asList(kind.getDeclaredMethods()));
        }
        all.addAll(Arrays.asList(isFunction ? new Method[0] : owner.getMethods()));
        List<Executable> named = new ArrayList<>();
        for (String name : names.split(" ")) {
            for (Executable method : all) {
                boolean isOpen = isFunction || !Modifier.isPrivate(method.getModifiers());
                if (method.getName().equals(name) && isOpen && !(form.equals("text") && method.getDeclaringClass() == Object.class)) {
                    named.add(method);
                }
            }
        }
        return named;
    }

    /** Of those with the first name that can take the arguments, the one of the highest rank. */
    private Executable choose(List<Executable> named, String call) throws ReflectiveOperationException {
        Executable chosen = null;
        for (Executable method : named) {
            if (chosen == null || method.getName().equals(chosen.getName()) && rank(method).compareTo(rank(chosen)) > 0) {
                Object[] read = GradeCallValues.arguments(call, method.getGenericParameterTypes());
                arguments = read == null ? arguments : read;
                chosen = read == null ? chosen : method;
            }
        }
        if (chosen != null) {
            chosen.trySetAccessible();
        }
        return chosen;
    }

    /** The field that stands in for a getter or a setter, or null. */
    private Field attribute(Class<?> owner, String form, String names, String call) throws ReflectiveOperationException {
        Field field = field(owner, names);
        if (field == null || Modifier.isPrivate(field.getModifiers())) {
            return null;
        }
        arguments = GradeCallValues.arguments(call, form.equals("assignment") ? new Type[] {field.getGenericType()} : new Type[0]);
        return arguments == null ? null : field;
    }

    private static Field field(Class<?> owner, String names) {
        for (Class<?> kind = owner; kind != null && GradeCallValues.isOwn(kind); kind = kind.getSuperclass()) {
            for (Field field : kind.getDeclaredFields()) {
                if (Arrays.asList(names.split(" ")).contains(field.getName())) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }

    /** Puts a private helper after the method that it serves, an object after any other type, and integers before floats. */
    static String rank(Executable method) {
        String types = Arrays.toString(method.getGenericParameterTypes()).replace("class java.lang.Object", " ");
        int access = Modifier.isPublic(method.getModifiers()) ? 2 : Modifier.isPrivate(method.getModifiers()) ? 0 : 1;
        return String.valueOf(method.isSynthetic() ? 0 : access).concat(types);
    }

    private static Object create(Class<?> owner) throws ReflectiveOperationException {
        for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0) {
                constructor.setAccessible(true);
                return constructor.newInstance();
            }
        }
        return null;
    }

    /** Prints the stack trace down to the submission's last frame. */
    private static void report(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int kept = frames.length;
        while (kept > 0 && (frames[kept - 1].getModuleName() != null || frames[kept - 1].getClassName().startsWith(GradeCall.class.getName()))) {
            kept--;
        }
        error.setStackTrace(Arrays.copyOf(frames, kept));
        System.err.print("Exception in thread \"main\" ");
        error.printStackTrace();
        System.exit(1);
    }
}
