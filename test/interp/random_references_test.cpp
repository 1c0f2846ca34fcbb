// Random code that moves references about while every allocation collects. A root that the translator loses shows as a
// wrong sum, since the dead are overwritten and their cells are used again.
#include <array>
#include <random>

#include "support/catch.hpp"
#include "support/small_world.hpp"
#include "support/variable.hpp"

namespace classload::test {
namespace {

/// t.Node has a number and a `next`, which starts as the node itself. Its statics are the programs' helpers.
ClassBuilder nodeClass() {
  return ClassBuilder("t.Node")
      .field("number", "I")
      .field("next", "Lt/Node;")
      .field("shared", "Lt/Node;", testing::access::kPublic | testing::access::kStatic)
      .staticField("sum", 0)
      .method("<init>", "(I)V", R"(
          aload_0, invokespecial java.lang.Object.<init> ()V, iconst_1, newarray int, pop
          aload_0, iload_1, putfield t.Node.number I, aload_0, aload_0, putfield t.Node.next Lt/Node;, return)")
      .method("orElse", "(Lt/Node;)Lt/Node;", R"(
          iconst_1, newarray int, pop
          aload_0, getfield t.Node.number I, iconst_1, iand, ifeq even, aload_0, areturn, even: aload_1, areturn)")
      .method("addToSum", "()V", R"(
          getstatic t.Node.sum I, bipush 31, imul, aload_0, getfield t.Node.number I, iadd, putstatic t.Node.sum I
          return)")
      .method("throwIfOdd", "()V", R"(
          aload_0, getfield t.Node.number I, iconst_1, iand, ifeq even
          new t.Carrier, dup, invokespecial t.Carrier.<init> ()V, dup, aload_0, putfield t.Carrier.node Lt/Node;, athrow
          even: return)");
}

/// Writes random code over nodes, and works out what it returns. Here a node is its number.
class RandomReferenceProgram {
 public:
  explicit RandomReferenceProgram(unsigned seed) : random_(seed) {
    add("iconst_0, putstatic t.Node.sum I, iconst_2, anewarray t.Node, astore_3");
    for (std::size_t local = 0; local < locals_.size(); ++local) makeInto(local);
    for (std::size_t index = 0; index < array_.size(); ++index) {
      make();
      storeElement(index);
    }
    make();
    storeShared();
    for (int step = 0; step < 80; ++step) addStep(std::to_string(step));
    sumStack();
    add("getstatic t.Node.sum I, ireturn");
  }

  const std::string& code() const { return code_; }
  int result() const { return static_cast<int>(sum_); }

 private:
  using Node = std::uint32_t;

  void add(const std::string& instructions) { code_ += instructions + '\n'; }
  void add(const std::string& instruction, std::size_t operand) { add(instruction + ' ' + std::to_string(operand)); }
  Node pop() {
    const Node top = stack_.back();
    stack_.pop_back();
    return top;
  }
  void make() {
    stack_.push_back(next_.emplace_back(static_cast<Node>(next_.size())));
    add("new t.Node, dup, sipush " + std::to_string(stack_.back()) + ", invokespecial t.Node.<init> (I)V");
  }
  void load(std::size_t local) {
    add("aload", local);
    stack_.push_back(locals_[local]);
  }
  void store(std::size_t local) {
    add("astore", local);
    locals_[local] = pop();
  }
  void makeInto(std::size_t local) {
    make();
    store(local);
  }
  void storeElement(std::size_t index) {
    add("aload_3, swap, bipush " + std::to_string(index) + ", swap, aastore");
    array_[index] = pop();
  }
  void storeShared() {
    add("putstatic t.Node.shared Lt/Node;");
    shared_ = pop();
  }
  void sumTop() {
    add("invokevirtual t.Node.addToSum ()V");
    sum_ = sum_ * 31 + pop();
  }
  void sumStack() {
    while (!stack_.empty()) sumTop();
  }
  void duplicate(std::ptrdiff_t count, std::ptrdiff_t under) {
    add(std::string(count == 1 ? "dup" : "dup2") + (under == 0 ? "" : "_x" + std::to_string(under)));
    const std::vector<Node> copies(stack_.end() - count, stack_.end());
    stack_.insert(stack_.end() - count - under, copies.begin(), copies.end());
  }

  /// Replaces a local on one of two paths, so that only the other path keeps its old node alive.
  void branch(std::size_t local, const std::string& label) {
    const bool jumps = pop() % 2 == 0;
    const Node old = locals_[local];
    add("getfield t.Node.number I, iconst_1, iand, ifeq even" + label);
    makeInto(local);
    add("even" + label + ": nop");
    if (jumps) locals_[local] = old;
  }

  /// The same, where the other path is a handler.
  void tryAndCatch(std::size_t local, const std::string& label) {
    sumStack();
    const Node old = locals_[local];
    add("from" + label + ": nop");
    make();
    const Node thrown = pop();
    add("invokevirtual t.Node.throwIfOdd ()V");
    makeInto(local);
    load(local);
    add("to" + label + ": goto after" + label);
    add("caught" + label + ": getfield t.Carrier.node Lt/Node;, after" + label + ": nop");
    add(".catch from" + label + " to" + label + " caught" + label + " t.Carrier");
    if (thrown % 2 == 0) return;
    locals_[local] = old;
    stack_.back() = thrown;
  }

  void addStep(const std::string& label) {
    const std::size_t local = random_() % locals_.size();
    const std::size_t index = random_() % array_.size();
    switch (random_() % (stack_.size() < 4 ? 4 : 16)) {
      case 0: return make();
      case 1: return load(local);
      case 2: stack_.push_back(shared_); return add("getstatic t.Node.shared Lt/Node;");
      case 3: stack_.push_back(array_[index]); return add("aload_3, bipush " + std::to_string(index) + ", aaload");
      case 4: return store(local);
      case 5: return makeInto(local);
      case 6: return storeShared();
      case 7: return storeElement(index);
      case 8: stack_.back() = next_[stack_.back()]; return add("getfield t.Node.next Lt/Node;");
      case 9: {
        const Node value = pop();
        next_[pop()] = value;
        return add("putfield t.Node.next Lt/Node;");
      }
      case 10: return duplicate(index == 0 ? 1 : 2, static_cast<std::ptrdiff_t>(local));
      case 11: std::swap(stack_.end()[-1], stack_.end()[-2]); return add("swap");
      case 12: {
        const Node other = pop();
        if (stack_.back() % 2 == 0) stack_.back() = other;
        return add("invokevirtual t.Node.orElse (Lt/Node;)Lt/Node;");
      }
      case 13: return branch(local, label);
      case 14: return tryAndCatch(local, label);
      default: return sumTop();
    }
  }

  std::mt19937 random_;
  std::vector<Node> next_;  // of each node
  std::array<Node, 3> locals_{};
  std::array<Node, 2> array_{};  // in local 3
  Node shared_ = 0;
  std::vector<Node> stack_;
  std::uint32_t sum_ = 0;
  std::string code_;
};

TEST_CASE("translated code keeps every reference that a stack machine would still use") {
  ClassBuilder builder("t.A");
  std::vector<RandomReferenceProgram> programs;
  for (unsigned seed = 0; seed < 300; ++seed) {
    builder.staticMethod("f" + std::to_string(seed), "()I", programs.emplace_back(seed).code());
  }
  const Variable stress("CLASSLOAD_GC_STRESS", "1");
  const SmallWorld world(
      {builder, nodeClass(), ClassBuilder("t.Carrier").extends("java.lang.Exception").field("node", "Lt/Node;")});
  const Class type = world.get("t.A");
  for (std::size_t seed = 0; seed < programs.size(); ++seed) {
    INFO(programs[seed].code());
    // The second run takes the instructions that the first has quickened.
    for (int run = 0; run < 2; ++run)
      REQUIRE(type.callStatic<int>("f" + std::to_string(seed)) == programs[seed].result());
  }
}

}  // namespace
}  // namespace classload::test
