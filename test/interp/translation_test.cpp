#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <random>

#include "support/catch.hpp"

namespace classload::test {
namespace {

using testing::ClassBuilder;

template <class Result, class... Arguments>
Result run(const std::string& descriptor, const std::string& code, Arguments... arguments) {
  const Runtime runtime{{.core = Core::BuiltIn}};
  const auto source = testing::sourceOf({ClassBuilder("t.A").version(49).staticMethod("f", descriptor, code)});
  return UrlClassLoader::create("test", runtime.systemLoader(), {source})
      ->loadClass("t.A")
      .callStatic<Result>("f", arguments...);
}

/// Writes random code over ints, and works out what it returns on a plain stack machine.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {
    for (int step = 0; step < 60; ++step) addStep(step);
    for (std::size_t local = 0; local < locals_.size(); ++local) load(local);
    while (stack_.size() > 1) {
      add("bipush 31, imul, iadd");
      const std::uint32_t top = pop();
      stack_.back() += top * 31;
    }
    add("ireturn");
  }

  const std::string& code() const { return code_; }
  int result() const { return static_cast<int>(stack_.back()); }

 private:
  void add(const std::string& instructions) { code_ += instructions + '\n'; }
  std::uint32_t pop() {
    const std::uint32_t top = stack_.back();
    stack_.pop_back();
    return top;
  }
  void load(std::size_t local) {
    add("iload " + std::to_string(local));
    stack_.push_back(locals_[local]);
  }
  void duplicate(std::ptrdiff_t count, std::ptrdiff_t under) {
    add(std::string(count == 1 ? "dup" : "dup2") + (under == 0 ? "" : "_x" + std::to_string(under)));
    const std::vector<std::uint32_t> copies(stack_.end() - count, stack_.end());
    stack_.insert(stack_.end() - count - under, copies.begin(), copies.end());
  }

  void addStep(int step) {
    const std::size_t local = random_() % locals_.size();
    const std::string label = "l" + std::to_string(step);
    switch (random_() % (stack_.size() < 4 ? 2 : 11)) {
      case 0: return load(local);
      case 1: stack_.push_back(random_() % 100); return add("bipush " + std::to_string(stack_.back()));
      case 2:
      case 3: locals_[local] = pop(); return add("istore " + std::to_string(local));
      case 4: locals_[local] += 7; return add("iinc " + std::to_string(local) + " 7");
      case 5: return duplicate(random_() % 2 == 0 ? 1 : 2, static_cast<std::ptrdiff_t>(random_() % 3));
      case 6: std::swap(stack_.end()[-1], stack_.end()[-2]); return add("swap");
      case 7:
      case 8: {
        const std::uint32_t right = pop();
        stack_.back() -= right;
        return add(random_() % 2 == 0 ? "isub" : "invokestatic t.A.subtract (II)I");
      }
      case 9:
        if (static_cast<int>(pop()) >= 0) ++locals_[local];
        return add("iflt " + label + ", iinc " + std::to_string(local) + " 1, " + label + ": nop");
      default: pop(); return add("pop");
    }
  }

  std::mt19937 random_;
  std::array<std::uint32_t, 3> locals_{11, 22, 33};
  std::vector<std::uint32_t> stack_;
  std::string code_;
};

TEST_CASE("translated code computes what a stack machine does") {
  ClassBuilder builder("t.A");
  builder.staticMethod("subtract", "(II)I", "iload_0, iload_1, isub, ireturn");
  std::vector<RandomProgram> programs;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    builder.staticMethod("f" + std::to_string(seed), "(III)I", programs.emplace_back(seed).code());
  }
  const Runtime runtime{{.core = Core::BuiltIn}};
  const Class type =
      UrlClassLoader::create("test", runtime.systemLoader(), {testing::sourceOf({builder})})->loadClass("t.A");
  for (std::size_t seed = 0; seed < programs.size(); ++seed) {
    INFO(programs[seed].code());
    REQUIRE(type.callStatic<int>("f" + std::to_string(seed), 11, 22, 33) == programs[seed].result());
  }
}

TEST_CASE("integer arithmetic wraps, and shift counts are masked") {
  constexpr int kLowest = std::numeric_limits<int>::min();
  CHECK(run<int>("(II)I", "iload_0, iload_1, idiv, ireturn", kLowest, -1) == kLowest);
  CHECK(run<int>("(II)I", "iload_0, iload_1, irem, ireturn", kLowest, -1) == 0);
  CHECK(run<int>("(I)I", "iload_0, ldc -2147483648, isub, ireturn", 1) == kLowest + 1);
  CHECK(run<int>("(I)I", "iload_0, bipush 33, iushr, ireturn", -2) == 0x7FFFFFFF);
  CHECK(run<std::int64_t>("(JI)J", "lload_0, iload_2, lshl, lreturn", std::int64_t{1}, -1) == INT64_MIN);
}

TEST_CASE("a floating-point number that no integer can hold becomes the nearest, and NaN zero") {
  CHECK(run<int>("(D)I", "dload_0, d2i, ireturn", 1e30) == INT32_MAX);
  CHECK(run<std::int64_t>("(F)J", "fload_0, f2l, lreturn", -1e30F) == INT64_MIN);
  CHECK(run<int>("(D)I", "dload_0, d2i, ireturn", std::numeric_limits<double>::quiet_NaN()) == 0);
}

TEST_CASE("NaN compares as the instruction says") {
  CHECK(run<int>("(F)I", "fload_0, fconst_0, fcmpl, ireturn", std::numeric_limits<float>::quiet_NaN()) == -1);
  CHECK(run<int>("(F)I", "fload_0, fconst_0, fcmpg, ireturn", std::numeric_limits<float>::quiet_NaN()) == 1);
}

TEST_CASE("a result is narrowed to the method's return type") {
  CHECK_FALSE(run<bool>("()Z", "iconst_2, ireturn"));
  CHECK(run<int>("()B", "sipush 255, ireturn") == -1);
}

TEST_CASE("a boolean array holds only the lowest bit") {
  CHECK(run<int>("()I", "iconst_1, newarray boolean, dup, iconst_0, iconst_3, bastore, iconst_0, baload, ireturn") ==
        1);
}

TEST_CASE("longs keep their places through the two-slot shuffles") {
  CHECK(run<std::int64_t>("(JJ)J", "lload_0, lneg, lload_2, lneg, dup2_x2, lsub, lmul, lreturn", std::int64_t{2},
                          std::int64_t{7}) == -35);
}

TEST_CASE("a subroutine returns to each of its callers") {
  CHECK(
      run<int>(
          "(I)I",
          "jsr twice, iinc 0 1, jsr twice, iload_0, ireturn, twice: astore_1, iload_0, iconst_2, imul, istore_0, ret 1",
          3) == 14);
}

TEST_CASE("a subroutine that leaves the stack deeper is refused when it returns") {
  CHECK_THROWS_WITH(run<int>("()I", "jsr sub, ireturn, sub: astore_0, iconst_1, ret 0"),
                    containsText("depth of the operand stack"));
}

TEST_CASE("a loop whose test comes last is entered by a jump") {
  CHECK(run<int>("(I)I", "iconst_0, goto test, body: iload_0, iadd, iinc 0 -1, test: iload_0, ifgt body, ireturn", 4) ==
        10);
}

TEST_CASE("a local is not changed by an instruction that throws") {
  CHECK(run<int>("(I)I",
                 "from: iconst_1, iconst_0, idiv, istore_0, to: iconst_0, ireturn, caught: pop, iload_0, ireturn, "
                 ".catch from to caught",
                 5) == 5);
}

TEST_CASE("a method may not return with a monitor that it entered") {
  CHECK_THROWS_WITH(run<void>("()V", R"(ldc "lock", monitorenter, return)"),
                    containsText("IllegalMonitorStateException"));
  CHECK_THROWS_WITH(run<void>("()V", R"(ldc "lock", monitorexit, return)"),
                    containsText("IllegalMonitorStateException"));
}

TEST_CASE("the limit on instructions is near the number of bytecodes") {
  const Runtime runtime{{.core = Core::BuiltIn, .limits = {.instructions = 30'000}}};
  const auto source = testing::sourceOf(
      {ClassBuilder("t.A").staticMethod("count", "(I)V", "again: iinc 0 -1, iload_0, ifgt again, return")});
  const Class type = UrlClassLoader::create("test", runtime.systemLoader(), {source})->loadClass("t.A");
  CHECK_THROWS_AS(type.callStatic("count", 20'000), LimitExceeded);
  CHECK_NOTHROW(type.callStatic("count", 5'000));
}

}  // namespace
}  // namespace classload::test
