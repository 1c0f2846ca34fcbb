#pragma once

#include "heap/heap.hpp"
#include "support/bare_world.hpp"

namespace classload::test {

/// A thread with no Java stack and no limits. It is running for as long as it exists.
class BareMutator final : public vm::Mutator {
 public:
  explicit BareMutator(vm::World& world) : Mutator(world, 1) {
    joinHeap();
    running_.emplace(*this);
  }
  ~BareMutator() {
    running_.reset();
    leaveHeap();
  }

  void recurse(vm::FunctionRef<void()> step) override { step(); }
  void checkLimits() override {}
  bool isExemptFromLimits() const override { return false; }
  vm::PluginState* actingPlugin() const override { return nullptr; }
  vm::PluginState* owningPlugin() const override { return nullptr; }
  bool hasFrames() const override { return false; }

 private:
  vm::Deadline waitLimit() const override { return vm::kNever; }
  void countWork(std::size_t /*instructions*/) override {}
  void checkLimitsSoon() override {}
  void afterWaiting() override {}

  std::optional<vm::RunningRegion> running_;
};

/// A Heap with one thread and a class of linked nodes.
struct BareHeap : BareWorld, private vm::CollectionParticipant {
  explicit BareHeap(const vm::HeapSettings& settings = {}) : heap(settings) { heap.addParticipant(*this); }

  /// An object that nothing keeps.
  vm::Ref loose(vm::RuntimeClass& type) { return thread.allocate(type, type.instanceSize); }
  /// Collects, and tells whether an object or a space was reached.
  template <class Subject>
  bool survives(const Subject& subject, bool clearSoftReferences = false) {
    bool isLive = false;
    afterMarking = [&](const vm::Tracer& tracer) { isLive = tracer.isLive(subject); };
    heap.collect(thread, clearSoftReferences ? vm::SoftReferences::Clear : vm::SoftReferences::Keep);
    afterMarking = nullptr;
    return isLive;
  }

  vm::Heap heap;
  BareMutator thread{withHeap()};
  vm::RuntimeClass& node = define(ClassBuilder("t.Node").field("next", "Ljava/lang/Object;").field("number", "J"));
  std::uint32_t next = node.findField("next")->offset;
  std::uint32_t number = node.findField("number")->offset;

  /// What the collector is given as slots that may hold a reference or a number.
  std::vector<std::uint64_t> slots;
  std::function<void(const vm::Tracer&)> afterMarking;

 private:
  vm::World& withHeap() {
    world.install(heap);
    return world;
  }
  void traceRoots(vm::Tracer& tracer) override {
    tracer.mark(boot.space());
    for (const std::uint64_t bits : slots) tracer.markIfObject(bits);
  }
  void dropUnreached(const vm::Tracer& tracer) override {
    if (afterMarking) afterMarking(tracer);
  }
};

}  // namespace classload::test
