// Calls the methods of a C++ class. The compiler says which of the ways to reach one the class offers.
#include "grade_call.hpp"
#include <sstream>

// A way is a pair: one function whose type shows the method's parameters, and one that makes the call.
#define GRADE_WAY(name, expression)                                                                  \
    std::pair([](auto &object) -> decltype(&std::decay_t<decltype(object)>::name) { return nullptr; }, \
        [](auto &object, auto &...arguments) -> decltype(expression) { return expression; })
#define GRADE_METHOD(name) GRADE_WAY(name, object.name(arguments...))
#define GRADE_ATTRIBUTE(name) GRADE_WAY(name, grade_call::attribute(object.name, arguments...))
#define GRADE_STREAMED GRADE_WAY(grade_none, grade_call::streamed(object, arguments...))

namespace grade_call {

template <class T> T &attribute(T &field) { return field; }
template <class T, class Value> auto attribute(T &field, Value &value) -> decltype(void(field = value)) { field = value; }

template <class T> auto streamed(T &object) -> decltype(std::declval<std::ostream &>() << object, std::string()) {
    std::ostringstream text;
    text << object;
    return text.str();
}

template <class Result, class Class, class... Types> std::tuple<std::decay_t<Types>...> parameters(Result (Class::*)(Types...));
template <class Result, class Class, class... Types> std::tuple<std::decay_t<Types>...> parameters(Result (Class::*)(Types...) const);
template <class Result, class... Types> std::tuple<std::decay_t<Types>...> parameters(Result (*)(Types...));

// An object goes as itself to a parameter of a base class.
template <class Own, class Usual, bool = std::tuple_size_v<Own> == std::tuple_size_v<Usual>> struct merged {
    using type = Usual;
};
template <class... Own, class... Usual> struct merged<std::tuple<Own...>, std::tuple<Usual...>, true> {
    using type = std::tuple<std::conditional_t<is_object<Usual> && !is_handle<Own>, Usual, Own>...>;
};

// The method's own types, or the starter's where it is overloaded, is a template or has more parameters.
template <class Show, class Object, class Usual, class = void> struct arguments_for {
    using type = Usual;
};
template <class Show, class Object, class Usual>
struct arguments_for<Show, Object, Usual, std::void_t<decltype(grade_call::parameters(std::declval<std::invoke_result_t<Show, Object &>>()))>> {
    using Own = decltype(grade_call::parameters(std::declval<std::invoke_result_t<Show, Object &>>()));
    using type = typename merged<Own, Usual>::type;
};

template <class Call, class Object, class Arguments> constexpr bool can_call = false;
template <class Call, class Object, class... Types>
constexpr bool can_call<Call, Object, std::tuple<Types...>> = std::is_invocable_v<Call, Object &, Types &...>;

template <class... Types> std::tuple<Types...> take_each(std::tuple<Types...> *) { return std::tuple<Types...>{next<Types>()...}; }
template <class Arguments> Arguments take_arguments() { return grade_call::take_each(static_cast<Arguments *>(nullptr)); }

// An object's field, as the ways to read it. The first that compiles is taken.
template <class Object, class... Ways> constexpr bool has_field(Object &, const std::tuple<Ways...> &) {
    return (std::is_invocable_v<typename Ways::second_type, Object &> || ...);
}

template <class Object, class Way, class... Others> void give_field(Object &object, Way way, Others... others) {
    if constexpr (std::is_invocable_v<decltype(way.second), Object &>) grade_call::give(way.second(object));
    else if constexpr (sizeof...(Others) > 0) grade_call::give_field(object, others...);
}

template <class Object, class... Fields> bool give_fields(Object &object, Fields... fields) {
    if (!(grade_call::has_field(object, fields) && ...)) return false;
    int count = 0;
    auto give_next = [&](auto... ways) { grade_put(count++ ? ", " : "new Object("), grade_call::give_field(object, ways...); };
    (std::apply(give_next, fields), ...);
    return grade_put(")"), true;
}

template <unsigned Flags, class Usual, int... Mutated, class Object> void use_member(Object &) { grade_report_missing(); }

template <unsigned Flags, class Usual, int... Mutated, class Object, class Way, class... Others>
void use_member(Object &object, Way way, Others... others) {
    using Arguments = typename arguments_for<decltype(way.first), Object, Usual>::type;
    if constexpr (can_call<decltype(way.second), Object, Arguments>) {
        Arguments arguments = take_arguments<Arguments>();
        auto call = [&](auto &...argument) -> decltype(auto) { return way.second(object, argument...); };
        perform<Flags>([&]() -> decltype(auto) { return std::apply(call, arguments); }, std::get<Mutated>(arguments)...);
    } else {
        use_member<Flags, Usual, Mutated...>(object, others...);
    }
}

template <class Object, class Arguments> constexpr bool can_make = false;
template <class Object, class... Types> constexpr bool can_make<Object, std::tuple<Types...>> = std::is_constructible_v<Object, Types &...>;

// Takes the first list of types that a constructor accepts. Returns whether the object was made.
template <unsigned Flags, class Arguments, class... Others, class Object> bool make(Object *&object) {
    if constexpr (can_make<Object, Arguments>) {
        // The object may keep references to them.
        auto &arguments = *static_cast<Arguments *>(grade_keep(new Arguments(take_arguments<Arguments>())));
        return perform<Flags>([&] { std::apply([&](auto &...argument) { object = new Object(argument...); }, arguments); });
    } else if constexpr (sizeof...(Others) > 0) {
        return make<Flags, Others...>(object);
    } else {
        return grade_require(0), false;
    }
}

} // namespace grade_call
