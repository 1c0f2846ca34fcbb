#include <future>

#include "plugins/reach.hpp"

namespace classload::test {
namespace {

auto appendTo(std::string& target) {
  return [&target](std::string_view text) { target += text; };
}

struct Output {
  Plugin::Options options(Limits limits = {}) { return {.limits = limits, .out = appendTo(out), .err = appendTo(err)}; }

  std::string out;
  std::string err;
};

/// Two plug-ins, each with its own output.
struct TwoPrinters : OnEachJdk {
  Output ofRuntime;
  Output ofFirst;
  Output ofSecond;
  Runtime runtime{with({.out = appendTo(ofRuntime.out), .err = appendTo(ofRuntime.err)})};
  Resident first{runtime, "Printer", ofFirst.options()};
  Resident second{runtime, "Printer", ofSecond.options()};
};

TEST_CASE_METHOD(TwoPrinters, "a plug-in's output goes to its own callbacks on any thread, or else to the Runtime's") {
  first.call("buffer", int{'<'});
  second.call("printEverywhere", "two");
  first.call("printEverywhere", "one");
  Resident(runtime, "Printer").call("printEverywhere", "three");
  CHECK(ofFirst.out == "<one\nthread pool raw");
  CHECK(ofSecond.out == "two\nthread pool raw");
  CHECK(ofRuntime.out == "three\nthread pool raw");
  CHECK(ofFirst.err + ofSecond.err + ofRuntime.err == "onetwothree");
  CHECK(first.plugin.usage().outputBytes == ofFirst.out.size() + ofFirst.err.size());
}

TEST_CASE_METHOD(TwoPrinters, "closing the standard streams reaches no neighbour") {
  first.call("closeAll");
  first.call("closeInput");
  second.call("printEverywhere", "two");
  CHECK(ofSecond.out == "two\nthread pool raw");
  CHECK(second.call<int>("read") == -1);
}

TEST_CASE_METHOD(TwoPrinters, "replacing the standard streams reaches no neighbour") {
  second.call("print", "a");
  CHECK(first.call<bool>("shout"));
  first.call("replaceInput");
  first.call("print", "b");
  second.call("print", "c");
  first.call("restore");
  first.call("print", "d");
  CHECK(ofFirst.out == "Bd");
  CHECK(ofSecond.out == "ac");
  CHECK(second.call<int>("read") == -1);
  CHECK(first.call<int>("read") == 42);
}

TEST_CASE_METHOD(TwoPrinters, "a replacement that the JDK has kept serves only its plug-in, and does not keep that") {
  second.call("printTrace", "before");
  first.call("captureErrors");
  first.call("log", "one", 1);
  first.call("printTrace", "trace");
  second.call("log", "two", 1);
  CHECK_THAT(first.call<std::string>("captured"), containsText("one") && containsText("trace") && !containsText("two"));
  CHECK(ofFirst.err.empty());
  const StopReport report = first.stop();
  CHECK(report.whyAlive == "");
  CHECK(report.unloaded);
  second.call("log", "after", 1);
  CHECK_THAT(ofSecond.err, containsText("two") && containsText("after") && !containsText("one"));
}

TEST_CASE_METHOD(TwoPrinters, "plug-ins that log at once through one handler get their own records") {
  if (GENERATE(false, true)) first.call("logAsXml");
  auto other = std::async(std::launch::async, [&] { first.call("log", "@", 300); });
  second.call("log", "#", 300);
  other.get();
  CHECK(std::ranges::count(ofFirst.err, '@') == 300);
  CHECK(std::ranges::count(ofSecond.err, '#') == 300);
}

TEST_CASE_METHOD(TwoPrinters, "a plug-in that blocks while it prints or logs holds up no neighbour") {
  const std::string how = GENERATE("printing", "logging");
  auto blocked = std::async(std::launch::async, [&] { first.call("block", how); });
  REQUIRE(eventually([&] { return first.call<bool>("holdsLock"); }));
  second.call("release");
  second.call("block", how);
  CHECK_THAT(ofSecond.err, containsText("late"));
  CHECK(ofFirst.err.empty());
  first.call("release");
  blocked.get();
  CHECK_THAT(ofFirst.err, containsText("late"));
}

TEST_CASE_METHOD(TwoPrinters, "what a plug-in has buffered is flushed when it stops") {
  first.call("buffer", int{'x'});
  first.call("bufferInReplacement", "y");
  CHECK(ofFirst.out + ofFirst.err == "");
  CHECK(first.stop().unloaded);
  CHECK(ofFirst.out + ofFirst.err == "xy");
}

TEST_CASE_METHOD(OnEachJdk, "output is limited for a plug-in and for the Runtime") {
  Output ofStrict;
  Output ofOther;
  Runtime runtime(with({.limits = {.outputBytes = 10}}));
  const Resident strict(runtime, "Printer", ofStrict.options({.outputBytes = 4}));
  const Resident other(runtime, "Printer", ofOther.options());
  CHECK_FALSE(strict.call<bool>("print", "abc"));
  CHECK(strict.call<bool>("print", "def"));
  CHECK_FALSE(other.call<bool>("print", "12345"));
  CHECK(other.call<bool>("print", "67890"));
  CHECK(ofStrict.out == "abcd");
  CHECK(ofOther.out == "123456");
  CHECK(other.plugin.usage().outputBytes == 6);
}

TEST_CASE_METHOD(OnEachJdk, "with no Plugin, a guest that closes System.out silences no one") {
  std::string out;
  Runtime runtime(with({.classPath = {javaClasses("Printer")}, .out = appendTo(out)}));
  const Class printer = runtime.systemLoader()->loadClass("Printer");
  printer.callStatic("closeAll");
  printer.callStatic("printEverywhere", "on");
  CHECK(out == "on\nthread pool raw");
}

TEST_CASE_METHOD(OnEachJdk, "with no Plugin, a guest that closes System.in leaves it open for the others") {
  Runtime runtime(with({.classPath = {javaClasses("Printer")}}));
  const Class printer = runtime.systemLoader()->loadClass("Printer");
  printer.callStatic("closeInput");
  CHECK(printer.callStatic<int>("read") == -1);
  CHECK_THROWS_WITH(printer.callStatic("readAfterClosing"), containsText("Stream closed"));
}

TEST_CASE_METHOD(OnEachJdk, "a program that closes System.out has closed it, as under java") {
  std::string out;
  const auto program = testing::compileJava({{"Closer", R"(public class Closer {
    public static void main(String[] args) { System.out.print("a"); System.out.close(); System.out.print("b"); }
  })"}});
  Runtime runtime(with({.classPath = {program}, .out = appendTo(out)}));
  CHECK(runtime.runMain("Closer", {}) == 0);
  CHECK(out == "a");
}

}  // namespace
}  // namespace classload::test
