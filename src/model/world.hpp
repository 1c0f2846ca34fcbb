#pragma once

#include <cstdint>

#include "base/event_bus.hpp"
#include "base/symbol.hpp"

namespace classload::vm {

class ClassLibrary;
class Engine;
class Heap;
class Loaders;
class StringTable;
class Threads;

/// What the parts of one Runtime share. The Runtime owns the parts and fills these pointers as it makes them.
struct World {
  SymbolTable symbols;
  EventBus events;

  Heap* heap = nullptr;
  Loaders* loaders = nullptr;
  Engine* engine = nullptr;
  StringTable* strings = nullptr;
  Threads* threads = nullptr;
  ClassLibrary* library = nullptr;
};

}  // namespace classload::vm
