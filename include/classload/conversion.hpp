#pragma once

/// @file
/// How a host's own types cross to Java and back. Each takes one specialization, and then works wherever a value does:
/// as an argument, a result or a field, and inside containers. A type that comes from Java must have a default
/// constructor.

namespace classload {

/// Specialize it to map a struct to a Java record. `members` lists the struct's members in the order of the record's
/// components. The Java type of the parameter, the field or the element says which record is meant.
///
///     template <>
///     struct classload::Record<Line> {
///       static constexpr std::tuple members{&Line::item, &Line::count};
///     };
template <class T>
struct Record {};

/// Specialize it to convert a type by functions of your own. Leave out a direction that you do not need. They may call
/// into Java, and `toJava` may run more than once for one argument, while an overload is chosen.
///
/// Either go through a type that converts already:
///
///     template <>
///     struct classload::Converter<OrderId> {
///       static std::int64_t toJava(const OrderId& id) { return id.number; }
///       static OrderId fromJava(std::int64_t number) { return {number}; }
///     };
///
/// Or name a Java class. Then `toJava` gets that class, and `fromJava` gets only its instances:
///
///     template <>
///     struct classload::Converter<Timeout> {
///       static constexpr const char* javaClass = "java.time.Duration";
///       static Object toJava(Timeout t, const Class& type) { return type.callStatic<Object>("ofMillis", t.ms); }
///       static Timeout fromJava(const Object& duration) { return {duration.call<long>("toMillis")}; }
///     };
template <class T>
struct Converter {};

}  // namespace classload
