// In a package of its own, so that no class of a submission's hides one of the library's.
package grade;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Reads a call's arguments as the types that a method declares, and writes values. */
final class GradeCallValues {
    static final String FLAGS = "@FLAGS@";
    /** The names that a node's value and, after a comma, each of its links may have. */
    private static final String LIST_FIELDS = "@LIST_FIELDS@";
    private static final String TREE_FIELDS = "@TREE_FIELDS@";
    private static final String CLASSES = "@CLASSES@";
    private static final int MAX_DEPTH = 20;

    private final String call;
    private int at;

    private GradeCallValues(String call) {
        this.call = call;
        at = call.indexOf('(');
    }

    /** Null if the types cannot hold the arguments. */
    static Object[] arguments(String call, Type[] types) throws ReflectiveOperationException {
        return new GradeCallValues(call).tryRow(types);
    }

    private Object[] tryRow(Type[] types) throws ReflectiveOperationException {
        try {
            return readRow(types);
        } catch (IllegalArgumentException | ArithmeticException | ClassCastException mismatch) {
            return null;
        }
    }

    /** `views` has the fields by which objects are compared. */
    static String spell(Object value, String views) throws ReflectiveOperationException {
        StringBuilder out = new StringBuilder();
        String flaw = write(value, views, out, 0);
        if (flaw != null) {
            out.setLength(0);
            writeText(flaw, out.append('?'));
        }
        return out.toString();
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException();
        }
    }

    private void open() {
        while (Character.isLetter(call.charAt(at)) || call.charAt(at) == '_') {
            at++;
        }
        require("[({".indexOf(call.charAt(at++)) >= 0);
    }

    private boolean more() {
        at += ",:".indexOf(call.charAt(at)) >= 0 ? 2 : 0;
        boolean ends = "])}".indexOf(call.charAt(at)) >= 0;
        at += ends ? 1 : 0;
        return !ends;
    }

    private Object[] readRow(Type[] types) throws ReflectiveOperationException {
        Object[] values = new Object[types.length];
        open();
        for (int index = 0; index < types.length; index++) {
            require(more());
            values[index] = read(types[index]);
        }
        require(!more());
        return values;
    }

    private List<Object> readList(Type item) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        open();
        while (more()) {
            items.add(read(item));
        }
        return items;
    }

    private static Class<?> erased(Type type) {
        if (type instanceof ParameterizedType) {
            return erased(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(erased(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        } else if (type instanceof WildcardType) {
            return erased(((WildcardType) type).getUpperBounds()[0]);
        } else if (type instanceof TypeVariable) {
            return erased(((TypeVariable<?>) type).getBounds()[0]);
        }
        return (Class<?>) type;
    }

    private Object read(Type type) throws ReflectiveOperationException {
        Class<?> kind = erased(type);
        if (kind == java.util.Optional.class) {
            return java.util.Optional.ofNullable(read(argument(type, 0)));
        } else if (call.charAt(at) == '"') {
            return fromText(readText(), kind);
        } else if (call.startsWith("new ", at)) {
            return readObject(kind);
        } else if (call.charAt(at) == '{') {
            return readMap(type, kind);
        } else if (call.startsWith("set[", at)) {
            boolean isSorted = !kind.isAssignableFrom(java.util.LinkedHashSet.class);
            Collection<Object> items = isSorted ? new java.util.TreeSet<>() : new java.util.LinkedHashSet<>();
            require(kind.isInstance(items));
            items.addAll(readList(argument(type, 0)));
            return items;
        } else if ("lb".indexOf(call.charAt(at)) >= 0) {
            return readNodes(kind, call.charAt(at) == 'l' ? LIST_FIELDS : TREE_FIELDS);
        } else if ("[(".indexOf(call.charAt(at)) < 0) {
            int start = at;
            while (",:])}".indexOf(call.charAt(at)) < 0) {
                at++;
            }
            return fromWord(call.substring(start, at), kind);
        } else if (kind.isArray()) {
            boolean isGeneric = type instanceof GenericArrayType;
            List<Object> items = readList(isGeneric ? ((GenericArrayType) type).getGenericComponentType() : kind.getComponentType());
            Object array = Array.newInstance(kind.getComponentType(), items.size());
            for (int index = 0; index < items.size(); index++) {
                Array.set(array, index, items.get(index));
            }
            return array;
        } else if (kind.isAssignableFrom(ArrayList.class) || kind.isAssignableFrom(java.util.LinkedList.class)) {
            List<Object> items = readList(argument(type, 0));
            return kind.isInstance(items) ? items : new java.util.LinkedList<>(items);
        }
        return readRecord(kind);
    }

    private static Type argument(Type generic, int index) {
        return generic instanceof ParameterizedType ? ((ParameterizedType) generic).getActualTypeArguments()[index] : Object.class;
    }

    private Object readMap(Type type, Class<?> kind) throws ReflectiveOperationException {
        boolean isSorted = !kind.isAssignableFrom(java.util.LinkedHashMap.class);
        Map<Object, Object> map = isSorted ? new java.util.TreeMap<>() : new java.util.LinkedHashMap<>();
        require(kind.isInstance(map));
        for (open(); more();) {
            Object key = read(argument(type, 0));
            require(more());
            map.put(key, read(argument(type, 1)));
        }
        return map;
    }

    /** The field of a node's value, and then those of its links. Null if the class is no such node. */
    private static Field[] nodeFields(Class<?> kind, String names) {
        List<Field> own = fieldsOf(kind);
        String[] wanted = names.split(",");
        Field[] fields = new Field[wanted.length];
        for (int index = wanted.length - 1; index >= 0; index--) {
            for (String name : wanted[index].split(" ")) {
                for (Field field : own) {
                    fields[index] = fields[index] == null && field.getName().equals(name) ? field : fields[index];
                }
            }
            if (fields[index] == null && (index > 0 || own.isEmpty())) {
                return null;
            }
            fields[index] = fields[index] == null ? own.get(0) : fields[index];
            own.remove(fields[index]);
        }
        return fields;
    }

    private static List<Field> fieldsOf(Class<?> kind) {
        List<Field> fields = new ArrayList<>();
        for (Field field : isOwn(kind) ? kind.getDeclaredFields() : new Field[0]) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                field.setAccessible(true);
                fields.add(field);
            }
        }
        return fields;
    }

    /** A linked list is a tree in level order whose nodes have one child. Each node is made after its children. */
    private Object readNodes(Class<?> kind, String names) throws ReflectiveOperationException {
        Field[] fields = nodeFields(kind, names);
        require(fields != null);
        List<Object> items = new ArrayList<>();
        int children = 1;
        for (open(); more();) {
            items.add(read(call.startsWith("null", at) ? Object.class : fields[0].getGenericType()));
            children += items.get(items.size() - 1) == null ? 0 : fields.length - 1;
        }
        Object[] nodes = new Object[Math.max(children, items.size())];
        for (int index = items.size() - 1; index >= 0; index--) {
            if (items.get(index) != null) {
                children -= fields.length - 1;
                Object[] parts = Arrays.copyOfRange(nodes, children - 1, children - 1 + fields.length);
                parts[0] = items.get(index);
                nodes[index] = newNode(kind, fields, parts);
            }
        }
        return nodes[0];
    }

    /** Uses the shortest constructor, and sets the fields afterwards unless they are a record's. */
    private static Object newNode(Class<?> kind, Field[] fields, Object[] parts) throws ReflectiveOperationException {
        boolean isRecord = kind.getSuperclass().getName().equals("java.lang.Record");
        Constructor<?> chosen = null;
        for (Constructor<?> constructor : kind.getDeclaredConstructors()) {
            boolean isBetter = chosen == null || constructor.getParameterCount() < chosen.getParameterCount() != isRecord;
            chosen = isBetter ? constructor : chosen;
        }
        Class<?>[] types = chosen.getParameterTypes();
        Object[] arguments = new Object[types.length];
        int link = 1;
        for (int index = 0; index < types.length; index++) {
            Object zero = Array.get(Array.newInstance(types[index], 1), 0);
            boolean isLink = types[index] == kind && link < parts.length;
            arguments[index] = isLink ? parts[link++] : types[index] == fields[0].getType() ? parts[0] : zero;
        }
        chosen.setAccessible(true);
        Object node = chosen.newInstance(arguments);
        for (int index = 0; index < fields.length && !isRecord; index++) {
            fields[index].set(node, parts[index]);
        }
        return node;
    }

    /** Uses a constructor that can take the values, and one for integers before one for floats. */
    private Object readObject(Class<?> wanted) throws ReflectiveOperationException {
        int start = call.indexOf('(', at);
        String entry = ";".concat(call.substring(at + 4, start)).concat("=");
        String rest = ";".concat(CLASSES).concat(";");
        rest = rest.substring(rest.indexOf(entry) + entry.length());
        Class<?> kind = Class.forName(rest.substring(0, rest.indexOf(';')));
        require(wanted.isAssignableFrom(kind));
        Constructor<?> chosen = null;
        for (Constructor<?> constructor : kind.getDeclaredConstructors()) {
            at = start;
            boolean isBetter = chosen == null || GradeCall.rank(constructor).compareTo(GradeCall.rank(chosen)) > 0;
            chosen = isBetter && tryRow(constructor.getGenericParameterTypes()) != null ? constructor : chosen;
        }
        require(chosen != null);
        chosen.setAccessible(true);
        at = start;
        return chosen.newInstance(readRow(chosen.getGenericParameterTypes()));
    }

    /** The values of the first view that the object has every field of, or null. */
    private static List<Object> viewed(Object object, String views) throws ReflectiveOperationException {
        for (String view : views.isEmpty() || !isOwn(object.getClass()) ? new String[0] : views.split("\\|")) {
            List<Object> fields = new ArrayList<>();
            for (String names : view.split("/")) {
                fields.addAll(GradeCall.fieldOf(object, names));
            }
            if (fields.size() == view.split("/").length) {
                return fields;
            }
        }
        return null;
    }

    /** Uses the longest constructor. */
    private Object readRecord(Class<?> kind) throws ReflectiveOperationException {
        Constructor<?> longest = null;
        for (Constructor<?> constructor : kind.getDeclaredConstructors()) {
            longest = longest == null || constructor.getParameterCount() > longest.getParameterCount() ? constructor : longest;
        }
        require(longest != null && isOwn(kind));
        longest.setAccessible(true);
        return longest.newInstance(readRow(longest.getGenericParameterTypes()));
    }

    static boolean isOwn(Class<?> kind) {
        return kind.getClassLoader() == GradeCallValues.class.getClassLoader();
    }

    private String readText() {
        StringBuilder text = new StringBuilder();
        for (at++; call.charAt(at) != '"'; at++) {
            char next = call.charAt(at);
            if (next == '\\' && call.charAt(++at) == 'u') {
                next = (char) Integer.parseInt(call.substring(at + 1, at + 5), 16);
                at += 4;
            } else if (next == '\\') {
                next = call.charAt(at) == 'n' ? '\n' : call.charAt(at);
            }
            text.append(next);
        }
        at++;
        return text.toString();
    }

    private static Object fromText(String text, Class<?> kind) {
        if (kind == char.class || kind == Character.class) {
            require(text.length() == 1);
            return text.charAt(0);
        }
        require(kind == char[].class || kind.isInstance(text));
        return kind == char[].class ? text.toCharArray() : text;
    }

    private static Object fromWord(String word, Class<?> kind) {
        Object value;
        if (word.equals("null")) {
            require(!kind.isPrimitive());
            return null;
        } else if (word.equals("true") || word.equals("false")) {
            value = Boolean.valueOf(word);
            require(kind == boolean.class || kind.isInstance(value));
            return value;
        } else if (kind == int.class || kind == Integer.class) {
            return Integer.valueOf(word);
        } else if (kind == long.class || kind == Long.class) {
            return Long.valueOf(word);
        } else if (kind == short.class || kind == Short.class) {
            return Short.valueOf(word);
        } else if (kind == byte.class || kind == Byte.class) {
            return Byte.valueOf(word);
        } else if (kind == float.class || kind == Float.class) {
            return Float.valueOf(word);
        } else if (kind == java.math.BigInteger.class) {
            return new java.math.BigInteger(word);
        } else if (kind == java.math.BigDecimal.class) {
            return new java.math.BigDecimal(word);
        } else if (kind == double.class || kind == Double.class || word.contains(".") || word.contains("e")) {
            value = Double.valueOf(word);
        } else {
            long number = Long.parseLong(word);
            value = number == (int) number ? (Object) (int) number : (Object) number;
        }
        require(kind == double.class || kind.isInstance(value));
        return value;
    }

    /** Null, or else what keeps the value from having an end. */
    private static String write(Object value, String views, StringBuilder out, int depth) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        String start = "[";
        List<Object> fields = value == null ? null : viewed(value, views);
        if (value == null || value instanceof Number || value instanceof Boolean) {
            out.append(value);
            return null;
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof char[]) {
            writeText(value instanceof char[] ? new String((char[]) value) : value.toString(), out);
            return null;
        } else if (depth > MAX_DEPTH) {
            return "<a value that holds itself, or is nested too deeply>";
        } else if (fields != null) {
            start = "new Object(";
            items = fields;
        } else if (value instanceof java.util.Optional) {
            return write(((java.util.Optional<?>) value).orElse(null), views, out, depth + 1);
        } else if (value instanceof java.util.OptionalInt || value instanceof java.util.OptionalLong || value instanceof java.util.OptionalDouble) {
            return write(iteratorOf(value).hasNext() ? iteratorOf(value).next() : null, views, out, depth + 1);
        } else if (value instanceof java.util.stream.BaseStream) {
            return write(((java.util.stream.BaseStream<?, ?>) value).iterator(), views, out, depth + 1);
        } else if (value.getClass().isArray()) {
            for (int index = 0; index < Array.getLength(value); index++) {
                items.add(Array.get(value, index));
            }
        } else if (value instanceof Map) {
            start = "{";
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                items.add(entry.getKey());
                items.add(entry.getValue());
            }
        } else if (FLAGS.contains("binary_tree") && nodeFields(value.getClass(), TREE_FIELDS) != null) {
            start = "binary_tree[";
            items = nodeItems(value, nodeFields(value.getClass(), TREE_FIELDS));
        } else if (FLAGS.contains("linked_list") && nodeFields(value.getClass(), LIST_FIELDS) != null) {
            start = "linked_list[";
            items = nodeItems(value, nodeFields(value.getClass(), LIST_FIELDS));
        } else if (iteratorOf(value) != null) {
            // Where no set is due, one passes for a list.
            start = value instanceof java.util.Set && FLAGS.contains("sets") ? "set[" : start;
            for (Iterator<?> rest = iteratorOf(value); rest.hasNext();) {
                items.add(rest.next());
            }
        } else if (isOwn(value.getClass())) {
            start = "(";
            for (Field field : fieldsOf(value.getClass())) {
                items.add(field.get(value));
            }
        } else {
            writeText("<".concat(value.getClass().getSimpleName()).concat(">"), out.append('?'));
            return null;
        }
        if (items == null) {
            return start.startsWith("l") ? "<a cycle>" : "<a node that is reached twice>";
        }
        out.append(start);
        for (int index = 0; index < items.size(); index++) {
            out.append(index == 0 ? "" : start.equals("{") && index % 2 == 1 ? ": " : ", ");
            String flaw = write(items.get(index), views, out, depth + 1);
            if (flaw != null) {
                return flaw;
            }
        }
        out.append(start.equals("{") ? '}' : start.endsWith("(") ? ')' : ']');
        return null;
    }

    /** Null for a value that has no items to go through. */
    private static Iterator<?> iteratorOf(Object value) {
        if (value instanceof Iterable) {
            return ((Iterable<?>) value).iterator();
        } else if (value instanceof java.util.OptionalInt) {
            return ((java.util.OptionalInt) value).stream().iterator();
        } else if (value instanceof java.util.OptionalLong) {
            return ((java.util.OptionalLong) value).stream().iterator();
        } else if (value instanceof java.util.OptionalDouble) {
            return ((java.util.OptionalDouble) value).stream().iterator();
        }
        return value instanceof Iterator ? (Iterator<?>) value : null;
    }

    /** The values in level order. Null if a node is reached twice. */
    private static List<Object> nodeItems(Object first, Field[] fields) throws ReflectiveOperationException {
        List<Object> nodes = new ArrayList<>(List.of(first));
        Map<Object, Object> seen = new IdentityHashMap<>();
        int count = 0;
        for (int index = 0; index < nodes.size(); index++) {
            Object node = nodes.get(index);
            if (node != null) {
                if (seen.put(node, node) != null) {
                    return null;
                }
                for (int link = 1; link < fields.length; link++) {
                    nodes.add(fields[link].get(node));
                }
                nodes.set(index, fields[0].get(node));
                count = index + 1;
            }
        }
        return nodes.subList(0, count);
    }

    private static void writeText(String text, StringBuilder out) {
        out.append('"');
        for (char next : text.toCharArray()) {
            out.append(next == '"' || next == '\\' || next == '\n' ? "\\" : "").append(next == '\n' ? 'n' : next);
        }
        out.append('"');
    }
}
