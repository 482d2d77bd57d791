// Reads a C++ function's arguments as the types that it declares, calls it, and writes what it returns.
#include "grade_call.h"
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

// The fields of a node. The generated file has the names that the submission uses.
#ifndef GRADE_NEXT
#define GRADE_LIST_VALUE value
#define GRADE_NEXT next
#define GRADE_TREE_VALUE value
#define GRADE_LEFT left
#define GRADE_RIGHT right
#define GRADE_HAS_VIEWS false
#endif

namespace grade_call {

template <class T, class = void> constexpr bool is_text = false;
template <class T> constexpr bool is_text<T, std::void_t<typename T::traits_type>> = true;
template <class T, class = void> constexpr bool is_list = false;
template <class T> constexpr bool is_list<T, std::void_t<decltype(std::declval<T &>().begin())>> = true;
template <class T, class = void> constexpr bool is_tuple = false;
template <class T> constexpr bool is_tuple<T, std::void_t<decltype(std::tuple_size<T>::value)>> = true;

template <class T, class = void> constexpr bool is_map = false;
template <class T> constexpr bool is_map<T, std::void_t<typename T::mapped_type>> = true;
template <class T, class = void> constexpr bool has_keys = false;
template <class T> constexpr bool has_keys<T, std::void_t<typename T::key_type>> = true;
template <class T, class = void> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<T, std::void_t<decltype(std::declval<T &>().has_value())>> = true;
// These two are plain or smart pointers.
template <class T, class = void> constexpr bool is_tree = false;
template <class T> constexpr bool is_tree<T, std::void_t<decltype(std::declval<T &>()->GRADE_LEFT == nullptr)>> = !is_optional<T>;
template <class T, class = void> constexpr bool is_chain = false;
template <class T> constexpr bool is_chain<T, std::void_t<decltype(std::declval<T &>()->GRADE_NEXT == nullptr)>> = !is_optional<T>;

struct anything {
    template <class T> operator T() const;
};

template <class T, class... Fields> constexpr auto count_fields(int) -> decltype(T{Fields{}..., anything{}}, 0);
template <class T, class... Fields> constexpr int count_fields(long) { return sizeof...(Fields); }
template <class T, class... Fields> constexpr auto count_fields(int) -> decltype(T{Fields{}..., anything{}}, 0) {
    return count_fields<T, Fields..., anything>(0);
}

template <class T> constexpr bool is_row() {
    if constexpr (std::is_aggregate_v<T> && !is_tuple<T>) return count_fields<T>(0) >= 2 && count_fields<T>(0) <= 6;
    else return is_tuple<T>;
}

// References to the fields of a pair, a tuple, an array or a plain struct.
template <class T> auto fields(T &row) {
    using Row = std::remove_const_t<T>;
    if constexpr (is_tuple<Row>) {
        return std::apply([](auto &...field) { return std::tie(field...); }, row);
    } else if constexpr (constexpr int count = count_fields<Row>(0); count == 2) {
        auto &[a, b] = row;
        return std::tie(a, b);
    } else if constexpr (count == 3) {
        auto &[a, b, c] = row;
        return std::tie(a, b, c);
    } else if constexpr (count == 4) {
        auto &[a, b, c, d] = row;
        return std::tie(a, b, c, d);
    } else if constexpr (count == 5) {
        auto &[a, b, c, d, e] = row;
        return std::tie(a, b, c, d, e);
    } else {
        auto &[a, b, c, d, e, f] = row;
        return std::tie(a, b, c, d, e, f);
    }
}

template <class T> void take(T &value);

// The generated file gives a `type`, the tuple of the constructor's values, to each class whose objects are arguments.
template <class T> struct constructor {};
template <class T, class = void> constexpr bool is_object = false;
template <class T> constexpr bool is_object<T, std::void_t<typename constructor<T>::type>> = true;
// A plain or smart pointer to such an object.
template <class T, class = void> constexpr bool is_handle = false;
template <class T> constexpr bool is_handle<T, std::enable_if_t<is_object<std::decay_t<decltype(*std::declval<T &>())>>>> = !is_optional<T>;

// Returns the next value, so that an object needs no constructor without arguments.
template <class T> T taken() {
    if constexpr (is_object<T>) {
        auto make = [](auto &...values) {
            if constexpr (std::is_constructible_v<T, decltype(values)...>) return T(values...);
            else return T{values...};
        };
        // The object may keep references to them.
        auto &values = *static_cast<typename constructor<T>::type *>(grade_keep(new typename constructor<T>::type()));
        grade_open();
        std::apply([](auto &...value) { ((grade_require(grade_more()), take(value)), ...); }, values);
        grade_require(!grade_more());
        return std::apply(make, values);
    } else if constexpr (is_handle<T>) {
        using Object = std::decay_t<decltype(*std::declval<T &>())>;
        return T(static_cast<Object *>(grade_keep(new Object(taken<Object>()))));
    } else {
        T value{};
        take(value);
        return value;
    }
}

template <class T> void take_next(T &value) {
    grade_require(grade_more());
    take(value);
}

template <class Node> auto &value_of(Node &node) {
    if constexpr (is_tree<Node *>) return node.GRADE_TREE_VALUE;
    else return node.GRADE_LIST_VALUE;
}

template <class Node> auto &first_link(Node &node) {
    if constexpr (is_tree<Node *>) return node.GRADE_LEFT;
    else return node.GRADE_NEXT;
}

template <class Node, class Visit> void each_link(Node &node, Visit visit) {
    if constexpr (is_tree<Node *>) visit(node.GRADE_LEFT), visit(node.GRADE_RIGHT);
    else visit(node.GRADE_NEXT);
}

template <class Node> Node *take_node() {
    using Value = std::decay_t<decltype(value_of(std::declval<Node &>()))>;
    using Null = decltype(nullptr);
    Value value{};
    take(value);
    if constexpr (std::is_aggregate_v<Node> || !(std::is_constructible_v<Node, Value> || std::is_constructible_v<Node, Value, Null> || std::is_constructible_v<Node, Value, Null, Null>)) {
        Node *node = new Node();
        value_of(*node) = value;
        return node;
    } else if constexpr (std::is_constructible_v<Node, Value>) {
        return new Node(value);
    } else if constexpr (std::is_constructible_v<Node, Value, Null>) {
        return new Node(value, nullptr);
    } else {
        return new Node(value, nullptr, nullptr);
    }
}

// A linked list is a tree in level order whose nodes have one child.
template <class Pointer> void take_nodes(Pointer &first) {
    using Node = std::decay_t<decltype(*first)>;
    using Link = std::decay_t<decltype(grade_call::first_link(std::declval<Node &>()))>;
    Link root{};
    std::vector<Link *> links{&root};
    grade_open();
    for (decltype(links.size()) next = 0; grade_more(); next++) {
        if (grade_take_null()) continue;
        Node *node = static_cast<Node *>(grade_keep(take_node<Node>()));
        *links[next] = Link(node);
        grade_call::each_link(*node, [&](Link &link) { link = nullptr, links.push_back(&link); });
    }
    if constexpr (std::is_pointer_v<Pointer> && !std::is_pointer_v<Link>) first = static_cast<Link *>(grade_keep(new Link(std::move(root))))->get();
    else first = Pointer(std::move(root));
}

template <class T> void take(T &value) {
    if constexpr (is_tree<T> || is_chain<T>) {
        grade_call::take_nodes(value);
    } else if constexpr (is_optional<T>) {
        if (!grade_take_null()) take(value.emplace());
    } else if constexpr (is_map<T>) {
        for (grade_open(); grade_more();) {
            auto key = taken<typename T::key_type>();
            grade_require(grade_more());
            value.emplace(std::move(key), taken<typename T::mapped_type>());
        }
    } else if constexpr (std::is_arithmetic_v<T> || std::is_pointer_v<T>) {
        const grade_type type = GRADE_TYPE(T);
        grade_read(&type, &value);
    } else if constexpr (is_text<T>) {
        const char *text = nullptr;
        take(text);
        value = T(text);
        // A view needs the text to stay.
        if constexpr (!std::is_trivially_destructible_v<T>) __builtin_free(const_cast<char *>(text));
    } else if constexpr (is_list<T> && !is_tuple<T>) {
        for (grade_open(); grade_more();) {
            if constexpr (has_keys<T>) value.insert(value.end(), taken<typename T::value_type>());
            else value.push_back(taken<typename T::value_type>());
        }
    } else {
        grade_open();
        std::apply([](auto &...field) { (grade_call::take_next(field), ...); }, grade_call::fields(value));
        grade_require(!grade_more());
    }
}

template <class T> void give(const T &value);
// The generated file defines this. It writes an object by the fields that the problem names, if the object has them.
template <class T> bool give_viewed(T &object);

template <class Node> void give_nodes(const Node *first) {
    std::vector<const void *> nodes{first};
    decltype(nodes.size()) shown = 0;
    bool repeats = false;
    for (decltype(shown) index = 0; index < nodes.size() && !repeats; index++) {
        repeats = grade_repeats(nodes.data(), index + 1, 0);
        if (!nodes[index]) continue;
        shown = index + 1;
        auto *node = static_cast<const Node *>(grade_keep(const_cast<void *>(nodes[index])));
        grade_call::each_link(*node, [&](const auto &link) { nodes.push_back(link ? &*link : nullptr); });
    }
    if (repeats || grade_repeats(nodes.data(), nodes.size(), 1)) return grade_put_repeated(is_tree<Node *> ? 2 : 1);
    grade_put(is_tree<Node *> ? "binary_tree[" : "linked_list[");
    for (decltype(shown) index = 0; index < shown; index++) {
        grade_put(index ? ", " : "");
        if (nodes[index]) grade_call::give(value_of(*static_cast<const Node *>(nodes[index])));
        else grade_put("null");
    }
    grade_put("]");
}

template <class T, class = void> constexpr bool points_to_class = false;
template <class T> constexpr bool points_to_class<T, std::enable_if_t<std::is_class_v<std::decay_t<decltype(*std::declval<T &>())>>>> = !is_optional<T>;

template <class T> void give(const T &value) {
    int count = 0;
    if constexpr (std::is_class_v<T> && !is_text<T> && !is_tuple<T>) {
        if (grade_call::give_viewed(const_cast<T &>(value))) return;
    }
    if constexpr (is_tree<T> || is_chain<T>) {
        grade_call::give_nodes(value ? &*value : nullptr);
    } else if constexpr (points_to_class<T>) {
        if (value) grade_call::give(*value);
        else grade_put("null");
    } else if constexpr (is_optional<T>) {
        if (value.has_value()) grade_call::give(*value);
        else grade_put("null");
    } else if constexpr (is_map<T>) {
        grade_put("{");
        for (const auto &pair : value) {
            grade_put(count++ ? ", " : ""), grade_call::give(pair.first);
            grade_put(": "), grade_call::give(pair.second);
        }
        grade_put("}");
    } else if constexpr (std::is_arithmetic_v<T> || std::is_pointer_v<T>) {
        const grade_type type = GRADE_TYPE(T);
        grade_write(&type, &value);
    } else if constexpr (is_text<T>) {
        grade_put_text(value.data(), value.size());
    } else if constexpr (is_list<T>) {
        // Where no set is due, one passes for a list.
        grade_put(has_keys<T> && grade_flags & GRADE_SETS ? "set[" : "[");
        for (const typename T::value_type &item : value) grade_put(count++ ? ", " : ""), grade_call::give(item);
        grade_put("]");
    } else if constexpr (GRADE_HAS_VIEWS && !is_row<T>()) {
        grade_put("?\"<an object without the fields that are compared>\"");
    } else {
        auto give_next = [&](const auto &field) { grade_put(count++ ? ", " : "("), grade_call::give(field); };
        std::apply([&](const auto &...field) { (give_next(field), ...); }, grade_call::fields(value));
        grade_put(")");
    }
    (void)count;
}

// The next argument, for a parameter of type T.
template <class T> std::decay_t<T> next() {
    grade_require(grade_more());
    return taken<std::decay_t<T>>();
}

template <class T> constexpr bool can_compare() {
    if constexpr (std::is_arithmetic_v<T> || is_text<T>) return true;
    else if constexpr (is_map<T>) return can_compare<typename T::key_type>() && can_compare<typename T::mapped_type>();
    else if constexpr (is_list<T>) return can_compare<typename T::value_type>();
    else return false;
}

// Gives what says, after the call, whether it has changed this argument of a parameter of type Parameter.
template <class Parameter, class T> auto watch(const T &argument, int index) {
    if constexpr (std::is_same_v<Parameter, T &> && is_list<T> && can_compare<T>()) {
        return [&argument, index, before = grade_is_short() ? argument : T{}] {
            if (grade_is_short() && !(before == argument)) grade_report_changed(index);
        };
    } else {
        return (void)index, [] {};
    }
}

enum : unsigned { ignores = 1, raises = 2, expects_bools = 4 };

// Makes a call and reports on it, with the arguments that it is to change. Returns whether it returned.
template <unsigned Flags, class Call, class... Mutated> bool perform(Call call, const Mutated &...mutated) {
    if constexpr (Flags & raises) {
        try {
            return perform<Flags & ~raises>(call, mutated...);
        } catch (...) {
            return grade_report_exception(), false;
        }
    } else {
        if constexpr (Flags & ignores || std::is_void_v<decltype(call())>) {
            (void)call();
            grade_begin_result(), grade_put("null");
        } else {
            const auto &result = call();
            grade_begin_result(), grade_expect_bools(Flags & expects_bools), grade_call::give(result);
        }
        grade_expect_bools(0);
        ((grade_put(", "), grade_call::give(mutated)), ...);
        return grade_end_result(), true;
    }
}

} // namespace grade_call
