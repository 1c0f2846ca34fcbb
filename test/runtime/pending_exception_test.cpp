#include <dlfcn.h>

#include <classload/classload.hpp>
#include <classload/testing/sources.hpp>

#include "support/catch.hpp"

namespace {
thread_local int cppThrows = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
}

// Each C++ throw starts by calling this, so this program's own definition can count them.
extern "C" void* __cxa_allocate_exception(std::size_t bytes) noexcept {  // NOLINT(bugprone-reserved-identifier)
  static auto* const kReal = reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "__cxa_allocate_exception"));
  ++cppThrows;
  return kReal(bytes);
}

namespace classload::test {
namespace {

constexpr const char* kThrower = R"(public class Thrower {
  static Object nothing;
  static int zero;
  public static void fail() { throw new IllegalStateException(); }
  static int recurse() { return recurse() + 1; }
  static void provoke(String how) throws Exception {
    switch (how) {
      case "throw" -> fail();
      case "null" -> nothing.hashCode();
      case "divide" -> zero = 1 / zero;
      case "index" -> zero = (new int[0])[zero];
      case "store" -> ((Object[]) new String[1])[0] = 1;
      case "cast" -> nothing = (Integer) (Object) how;
      case "recurse" -> recurse();
      case "reflect" -> Thrower.class.getMethod("fail").invoke(null);
      case "compute" -> new java.util.concurrent.ConcurrentHashMap<String, String>().computeIfAbsent(how, key -> { fail(); return key; });
    }
  }
  public static String caught(String how) {
    try {
      synchronized (Thrower.class) { provoke(how); }
      return "nothing";
    } catch (Throwable thrown) {
      return Thread.holdsLock(Thrower.class) ? "still locked" : thrown.getClass().getSimpleName();
    }
  }
  public static int localAfterFailedCall() {
    int local = 7;
    try {
      local = (int) Thrower.class.getMethod("fail").invoke(null);
    } catch (Exception thrown) {
      local += 1;
    }
    return local;
  }
})";

struct Throwing {
  Runtime runtime{{.classPath = {testing::compileJava({{"Thrower", kThrower}})}}};
  Class thrower = runtime.systemLoader()->loadClass("Thrower");
};

}  // namespace

TEST_CASE_METHOD(Throwing, "An exception between Java frames needs no C++ throw") {
  const auto [how, expected] = GENERATE(table<std::string, std::string>({{"throw", "IllegalStateException"},
                                                                         {"null", "NullPointerException"},
                                                                         {"divide", "ArithmeticException"},
                                                                         {"index", "ArrayIndexOutOfBoundsException"},
                                                                         {"store", "ArrayStoreException"},
                                                                         {"cast", "ClassCastException"},
                                                                         {"recurse", "StackOverflowError"},
                                                                         {"reflect", "InvocationTargetException"},
                                                                         {"compute", "IllegalStateException"}}));
  CAPTURE(how);
  thrower.callStatic<std::string>("caught", how);  // the first call also loads and links
  const int before = cppThrows;
  CHECK(thrower.callStatic<std::string>("caught", how) == expected);
  CHECK(cppThrows == before);
}

TEST_CASE_METHOD(Throwing, "A pending exception that reaches the host is a C++ exception, and is pending no more") {
  const int before = cppThrows;
  CHECK_THROWS_AS(thrower.callStatic<void>("fail"), JavaException);
  CHECK(cppThrows > before);
  CHECK(thrower.callStatic<std::string>("caught", "no way") == "nothing");
  CHECK(thrower.callStatic<int>("localAfterFailedCall") == 8);
}

}  // namespace classload::test
