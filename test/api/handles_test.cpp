#include <array>
#include <set>
#include <unordered_set>

#include "api/fixtures.hpp"

namespace classload::test {
namespace {

using Numbers = std::vector<int>;
using MaybeText = std::optional<std::string>;

TEST_CASE("every primitive type crosses the border") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK(values.callStatic<std::string>("all", true, std::int8_t{-1}, u'é', short{-2}, 3, std::int64_t{1} << 40, 1.5F,
                                       2.5) == "true -1 é -2 3 1099511627776 1.5 2.5");
  CHECK(values.callStatic<std::string>("all", false, 127, 'c', 4, std::size_t{5}, 6U, 0.25, 7) ==
        "false 127 c 4 5 6 0.25 7.0");
  CHECK(values.callStatic<std::int64_t>("big") == std::int64_t{1} << 40);
  CHECK(values.callStatic<double>("length", "abc") == 3.0);
}

TEST_CASE("a number that its place cannot hold is refused, never cut short") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK_THROWS_AS(values.callStatic("all", false, 128, 'c', 4, 5, 6, 0.25, 7), NoSuchMethodError);
  CHECK_THROWS_AS(values.newInstance(std::int64_t{1} << 31), NoSuchMethodError);
  CHECK_THROWS_AS(values.newInstance(1.5), NoSuchMethodError);
  CHECK_THROWS_WITH(values.setStatic("counter", UINT64_MAX), containsText("18446744073709551615"));
  CHECK_THROWS_WITH(values.callStatic<int>("big"), containsText("the long 1099511627776"));
  CHECK_THROWS_AS(values.callStatic<unsigned>("same", -1), Error);
}

TEST_CASE("a result of the wrong type is refused before the method runs") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK_THROWS_WITH(values.callStatic<std::string>("count"), containsText("std::string cannot hold"));
  CHECK(values.getStatic<int>("counter") == 5);
}

TEST_CASE("text crosses as UTF-8, with NULs and characters beyond the first plane") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  const std::string text("a\0é🙂", 8);
  CHECK(values.callStatic<int>("length", text) == 5);
  CHECK(values.callStatic<std::string>("same", std::string_view(text)) == text);
  CHECK((values.callStatic<std::u16string>("same", u"\xD83D") == u"\xD83D"));
}

TEST_CASE("null needs an optional") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK_FALSE(values.callStatic<MaybeText>("same", nullptr));
  CHECK_FALSE(values.callStatic<std::optional<int>>("same", std::nullopt));
  CHECK(values.callStatic<MaybeText>("same", MaybeText("x")) == "x");
  CHECK(values.callStatic<std::string>("typeOf", static_cast<const char*>(nullptr)) == "null");
  CHECK_THROWS_WITH(values.callStatic<std::string>("same", nullptr), containsText("std::optional"));
  CHECK_THROWS_WITH(values.callStatic<Object>("same", MaybeText()), containsText("null does not fit"));
}

TEST_CASE("vectors cross as arrays") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  const std::vector<std::uint8_t> octets{0, 128, 255};
  CHECK(values.callStatic<std::vector<std::uint8_t>>("bytes", octets) == octets);
  CHECK(values.callStatic<Numbers>("bytes", Bytes(octets)) == Numbers{0, -128, -1});
  CHECK((values.callStatic<Bytes>("bytes", std::span(octets)) == Bytes(octets)));
  CHECK(values.callStatic<int>("sum", std::array{1, 2, 3}) == 6);
  CHECK(values.callStatic<int>("sum", Numbers{}) == 0);
  const std::vector<Texts> table{{"a", "b"}, {}};
  CHECK(values.callStatic<std::vector<Texts>>("table", table) == table);
  const std::vector<bool> bits{true, false};
  CHECK(values.callStatic<std::vector<bool>>("same", bits) == bits);
  const std::vector<MaybeText> holes{"a", std::nullopt};
  CHECK((values.callStatic<std::vector<MaybeText>>("same", holes) == holes));
  CHECK(values.callStatic<std::string>("typeOf", table) == "String[][]");
  CHECK_THROWS_AS(values.callStatic("sum", Texts{}), NoSuchMethodError);
  CHECK_THROWS_AS(values.callStatic("bytes", Numbers{1, 300}), NoSuchMethodError);
}

TEST_CASE("numbers are boxed where an object is wanted, and unboxed where a number is") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK(values.callStatic<std::string>("typeOf", 1) == "Integer");
  CHECK(values.callStatic<std::string>("typeOf", true) == "Boolean");
  const auto boxed = values.callStatic<Object>("same", 7);
  CHECK(boxed.as<long>() == 7);
  CHECK(values.newInstance(boxed).getField<int>("step") == 7);
  CHECK(values.callStatic<Object>("big").toString() == "1099511627776");
}

TEST_CASE("the most specific overload is chosen, and an ambiguous one lists the candidates") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK(values.callStatic<std::string>("pick", short{1}) == "int");
  CHECK(values.callStatic<std::string>("pick", 1L) == "long");
  CHECK(values.callStatic<std::string>("pick", 1.0F) == "double");
  CHECK(values.callStatic<std::string>("pick", "text") == "CharSequence");
  CHECK(values.callStatic<std::string>("pick", true) == "Object");
  CHECK(values.callStatic<std::string>("pick", Numbers{}) == "int[]");
  CHECK(values.callStatic<std::string>("pick(J)Ljava/lang/String;", 1) == "long");
  CHECK_THROWS_WITH(values.callStatic("pick", nullptr), containsText("ambiguous") && containsText("pick(int[])") &&
                                                            containsText("pick(java.lang.CharSequence)"));
  CHECK_THROWS_WITH(values.method("pick"), containsText("ambiguous"));
  CHECK_THROWS_WITH(values.callStatic("pick", 1, 2), containsText("NoSuchMethodError") && containsText("pick(long)"));
  CHECK_THROWS_AS(values.callStatic("applyAsInt", 1), NoSuchMethodError);
}

TEST_CASE("an overload that names a missing class does not get in the way") {
  const CoreRuntime runtime;
  const Class type = runtime
                         .loaderOf({ClassBuilder("t.A")
                                        .staticMethod("f", "(Lt/Missing;)I", "iconst_1, ireturn")
                                        .staticMethod("f", "(Ljava/lang/String;)I", "iconst_2, ireturn")})
                         ->loadClass("t.A");
  CHECK(type.callStatic<int>("f", "text") == 2);
}

TEST_CASE("a Method runs as its receiver overrides it") {
  const GuestRuntime runtime;
  const Method apply = runtime.loader->loadClass("java.util.function.IntUnaryOperator").method("applyAsInt");
  const Object adding = runtime.guest("Values").method("<init>", "(I)V").call<Object>(3);
  CHECK(apply.call<int>(adding, 10) == 13);
  CHECK(apply.call<int>(runtime.guest("Values$Doubling").newInstance(), 10) == 20);
  CHECK(apply.call<int>(adding.call<Object>("andThen", adding), 10) == 16);
  CHECK(runtime.loader->loadClass("java.lang.String").method("compareTo").call<int>("a", "b") == -1);
  CHECK(apply.descriptor() == "(I)I");
  CHECK_THROWS_WITH(apply.call<int>(10), containsText("its receiver"));
  CHECK_THROWS_WITH(apply.call<int>("text", 10), containsText("the receiver"));
  CHECK_THROWS_WITH(apply.call<int>(nullptr, 10), containsText("null"));
  CHECK_THROWS_WITH(apply.call<int>(adding, "ten"), containsText("argument 1"));
}

TEST_CASE("an object of a class's namesake is refused") {
  const GuestRuntime runtime;
  const Object other =
      UrlClassLoader::create("other", runtime.systemLoader(), {guests()})->loadClass("guest.Values").newInstance();
  const Class values = runtime.guest("Values");
  CHECK_FALSE(other.isInstanceOf(values));
  CHECK_THROWS_WITH(values.method("stepOf").call<int>(other), containsText("loader \"other\""));
  CHECK_THROWS_AS(values.callStatic("stepOf", other), NoSuchMethodError);
  CHECK_THROWS_AS(values.newInstance().setField("next", other), Error);
}

TEST_CASE("fields and elements are read and written with their types checked") {
  const GuestRuntime runtime;
  const Class values = runtime.guest("Values");
  CHECK(values.peekStatic<std::string>("NAME") == "values");
  CHECK(values.peekStatic<int>("counter") == 0);
  CHECK(values.state() == ClassState::Linked);

  const Object object = values.newInstance();
  object.setField("label", "second");
  CHECK(object.toString() == "second");
  CHECK_THROWS_AS(object.setField("step", 2), IllegalAccessError);
  CHECK_THROWS_AS(object.getField<int>("counter"), NoSuchFieldError);
  CHECK_THROWS_AS(object.length(), Error);

  const Object array = values.newArray(2);
  array.setElement(1, object);
  CHECK((array.getElement<Object>(1) == object));
  CHECK_FALSE(array.getElement<std::optional<Object>>(0));
  CHECK_THROWS_WITH(array.getElement<Object>(2), containsText("out of bounds"));
  CHECK_THROWS_AS(array.setElement(0, "text"), Error);
  CHECK((array.getClass().componentType() == values));
}

TEST_CASE("the JDK's public members are open to the host, and its private ones are not") {
  std::string printed;
  const GuestRuntime runtime({.out = [&](std::string_view text) { printed += text; }});
  const Object builder = runtime.loader->loadClass("java.lang.StringBuilder").newInstance("a");
  CHECK(builder.call<Object>("append", 1).call<Object>("append", 'c').call<int>("length") == 3);
  runtime.loader->loadClass("java.lang.System").getStatic<Object>("out").call("print", builder);
  CHECK(printed == "a1c");
  CHECK_THROWS_AS(builder.setField("count", 100), NoSuchFieldError);
  CHECK_THROWS_AS(builder.call("inflate"), NoSuchMethodError);
  CHECK_THROWS_AS(runtime.loader->loadClass("java.util.List").newInstance(), InstantiationError);
}

TEST_CASE("a class tells its shape") {
  const CoreRuntime runtime;
  const auto loader = runtime.loaderOf(
      {ClassBuilder::makeInterface("t.I"), ClassBuilder("t.Ä").implements("t.I").staticField("größe", 1)});
  const Class type = loader->loadClass("t.Ä");
  const Class shape = loader->loadClass("t.I");
  CHECK(type.name() == "t.Ä");
  CHECK(type.origin() == "memory");
  CHECK(type.modifiers() == 1);
  CHECK((type.interfaces() == std::vector{shape}));
  CHECK((shape.isInterface() && shape.isAssignableFrom(type) && !type.isAssignableFrom(shape)));
  CHECK_FALSE(shape.superclass());
  CHECK(type.fields().at(0).name == "größe");
  CHECK((type.methods() == std::vector{type.method("<init>")}));
  CHECK(type.getStatic<int>("größe") == 1);
  CHECK(loader->loadClass("[[Lt.I;").isArray());
}

TEST_CASE("a Java exception brings its type, message, cause and stack trace, and outlives the Runtime") {
  std::optional<JavaException> thrown;
  try {
    GuestRuntime().guest("Values").callStatic("fail");
  } catch (const JavaException& error) {
    thrown = error;
  }
  const JavaException error = thrown.value_or(JavaException("none", ""));
  CHECK(error.javaType() == "java.lang.IllegalArgumentException");
  CHECK(error.message() == "outer");
  CHECK(error.stackTrace().at(0).methodName == "fail");
  CHECK(error.stackTrace().at(0).fileName == "Values.java");
  REQUIRE(error.cause() != nullptr);
  CHECK(error.cause()->javaType() == "guest.Values$Failure");
}

TEST_CASE("a call runs with its target's loader as the context loader") {
  const GuestRuntime runtime;
  CHECK(runtime.guest("Values").callStatic<LoaderPtr>("context") == runtime.loader);
  const auto thread = runtime.loader->loadClass("java.lang.Thread").callStatic<Object>("currentThread");
  CHECK(thread.call<LoaderPtr>("getContextClassLoader") == runtime.systemLoader());
}

TEST_CASE("handles compare and hash by identity, during and after their Runtime") {
  std::vector<Class> classes;
  std::vector<Object> objects;
  for (int round = 0; round < 2; ++round) {
    const CoreRuntime runtime;
    const auto loader = runtime.loaderOf({ClassBuilder("t.A").method("self", "()Lt/A;", "aload_0, areturn")});
    const Object object = loader->loadClass("t.A").newInstance();
    classes.insert(classes.end(), {loader->loadClass("t.A"), object.getClass()});
    objects.insert(objects.end(), {object, object.call<Object>("self")});
  }
  CHECK(std::set(classes.begin(), classes.end()).size() == 2);
  CHECK(std::unordered_set(objects.begin(), objects.end()).size() == 2);
  CHECK_THROWS_AS(classes[0].name(), RuntimeClosed);
  CHECK_THROWS_AS(objects[0].call("self"), RuntimeClosed);
}

TEST_CASE("an empty handle, or one of another Runtime, is an Error") {
  const GuestRuntime runtime;
  const CoreRuntime other;
  const Class values = runtime.guest("Values");
  const Class foreign = other.systemLoader()->loadClass("java.lang.Object");
  CHECK_THROWS_WITH(values.callStatic("same", foreign), containsText("another Runtime"));
  CHECK_THROWS_WITH(values.callStatic("same", foreign.newInstance()), containsText("another Runtime"));
  CHECK_THROWS_WITH(values.isAssignableFrom(foreign), containsText("another Runtime"));
  CHECK_THROWS_WITH(runtime.registry().classesOf(*other.systemLoader()), containsText("another Runtime"));
  CHECK_THROWS_WITH(Class().name(), containsText("empty"));
  CHECK_THROWS_WITH(values.callStatic("same", Object()), containsText("empty"));
}

TEST_CASE("a bound native gets its arguments and its receiver") {
  const GuestRuntime runtime;
  const Class natives = runtime.guest("Natives");
  natives.bindNative("join", [](const Texts& words, std::int64_t times, std::string_view separator) {
    return words.at(0) + std::string(separator) + std::to_string(times);
  });
  natives.bindNative("plusBase", [](const Object& self, int number) { return self.getField<int>("base") + number; });
  natives.bindNative("width", [](int /*number*/) { return 32; });
  natives.bindNative("width", [](std::int64_t /*number*/) { return 64; });
  CHECK(natives.callStatic<std::string>("join", Texts{"a"}, 2, "-") == "a-2");
  CHECK(natives.newInstance().call<int>("plusBase", 5) == 15);
  CHECK(natives.callStatic<int>("width", 0) + natives.callStatic<int>("width", 0L) == 96);
  CHECK(javaErrorOf([&] { natives.callStatic("passNull"); }) == "java.lang.NullPointerException");
}

TEST_CASE("a native can be bound after a call has failed, and bound again") {
  const GuestRuntime runtime;
  const Class natives = runtime.guest("Natives");
  CHECK_THROWS_AS(natives.callStatic("bounce", 1), UnsatisfiedLinkError);
  for (const int answer : {10, 20}) {
    natives.bindNative("descend", [answer](int /*depth*/) { return answer; });
    CHECK(natives.callStatic<int>("bounce", 1) == answer + 1);
  }
}

TEST_CASE("a function that fits no native method is refused") {
  const GuestRuntime runtime;
  const Class natives = runtime.guest("Natives");
  CHECK_THROWS_WITH(natives.bindNative("descend", [](const std::string& /*text*/) { return 0; }),
                    containsText("descend(int)"));
  CHECK_THROWS_AS(natives.bindNative("descend", [](int /*depth*/) {}), NoSuchMethodError);
  CHECK_THROWS_AS(natives.bindNative("bounce", [](int depth) { return depth; }), NoSuchMethodError);
  CHECK_THROWS_AS(natives.bindNative("host", std::function<void()>()), Error);
}

}  // namespace
}  // namespace classload::test
