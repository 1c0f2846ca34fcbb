#pragma once

#include <array>
#include <cassert>
#include <cstdint>

#include "base/event_bus.hpp"
#include "source/store/class_store.hpp"

namespace classload::vm {

/// Identifies each part of a World. A part's class declares its id as `kPart`.
enum class PartId : std::uint8_t { Heap, Loaders, Engine, Strings, Threads, Executor, Library, Jdk, Owner, Count };

/// What the parts of one Runtime share, and how they find each other: `world.get<Heap>()`.
class World {
 public:
  ClassStore& store = ClassStore::ofProcess();
  EventBus events;

  /// The Runtime owns the parts, and installs each before any other uses it.
  template <class Part>
  void install(Part& part) {
    assert(parts_[indexOf<Part>()] == nullptr);
    parts_[indexOf<Part>()] = &part;
  }
  template <class Part>
  Part& get() const {
    assert(parts_[indexOf<Part>()] != nullptr);
    return *static_cast<Part*>(parts_[indexOf<Part>()]);
  }

 private:
  template <class Part>
  static constexpr std::size_t indexOf() {
    return static_cast<std::size_t>(Part::kPart);
  }

  std::array<void*, static_cast<std::size_t>(PartId::Count)> parts_{};
};

}  // namespace classload::vm
