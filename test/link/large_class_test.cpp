#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

TEST_CASE("among thousands of members, each is found by its name and descriptor and by nothing near them") {
  ClassBuilder large("p.Large");
  for (int each = 0; each < 2000; ++each) {
    const std::string name = std::string("m").append(std::to_string(each));
    large.constant(name, each).methodReturning(name, each + 1, testing::access::kStatic);
    large.staticMethod(name, "(I)I", "iload_0, ineg, ireturn");
  }
  const auto run = [&](const char* code) { return SmallWorld({large, running("p.User", code)}).run("p.User"); };

  CHECK(run("getstatic p.Large.m0 I") == "0");
  CHECK(run("getstatic p.Large.m999 I") == "999");
  CHECK(run("invokestatic p.Large.m1234 ()I") == "1235");
  CHECK(run("iconst_3, invokestatic p.Large.m1234 (I)I") == "-3");
  CHECK(run("getstatic p.Large.m12 S") == "NoSuchFieldError: m12");
  CHECK(run("getstatic p.Large.z I") == "NoSuchFieldError: z");
  CHECK(run("invokestatic p.Large.m ()I") == "NoSuchMethodError: 'int p.Large.m()'");
  CHECK(run("invokestatic p.Large.m12 ()S") == "NoSuchMethodError: 'short p.Large.m12()'");
}

TEST_CASE("a method with more locals than a frame can have links, and says so when it is called") {
  const SmallWorld world({running("p.Wide", "iconst_5, istore 65534, iload 65534"),
                          running("p.Narrower", "iconst_5, istore 65000, iload 65000")});
  world.get("p.Wide").link();
  CHECK_THAT(world.run("p.Wide"), containsText("InternalError: int p.Wide.run() is over the limit of 65533"));
  CHECK(world.run("p.Narrower") == "5");
}

}  // namespace
}  // namespace classload::test
