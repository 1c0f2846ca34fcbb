#pragma once

#include <forward_list>
#include <span>
#include <vector>

#include "interp/translation.hpp"
#include "source/store/shared_file.hpp"

namespace classload::vm {

/// A SwitchTable with the memory that it points to.
struct OwnedSwitchTable : SwitchTable {
  std::vector<std::int32_t> numbers;
};

/// What the translator makes of a method. It follows from the class file alone, so it is kept with that file, and
/// serves every class of the same bytes.
///
/// Each class runs and links instructions of its own. The class that was translated links `code` in place, which
/// spares most methods a copy. The others copy `code`, and take nothing but the slots from an instruction whose site
/// says that it links. So nothing else in `code` may ever be changed.
struct SharedCode final : Derived {
  /// Copies the arrays.
  SharedCode(std::span<Instruction> instructions, std::span<const Site> theirSites,
             std::span<const ExceptionHandler> exceptionTable, std::span<const std::uint32_t> handlerPlaces)
      : code(instructions),
        sites(theirSites),
        handlers(exceptionTable),
        handlerStarts(handlerPlaces),
        memory(code, sites, handlers, handlerStarts) {}

  std::size_t bytes() const override;

  std::span<Instruction> code;
  std::span<const Site> sites;
  std::span<const ExceptionHandler> handlers;
  /// The instruction at which each handler starts.
  std::span<const std::uint32_t> handlerStarts;
  Block memory;
  std::forward_list<OwnedSwitchTable> switchTables;
  std::uint16_t frameSlots = 0;
  std::uint16_t firstOperand = 0;
  bool hasSubroutines = false;
  bool isGetter = false;
};

/// Translates a verified method that has bytecode. Loads no class.
std::unique_ptr<SharedCode> translateBytecode(const RuntimeMethod& method);

}  // namespace classload::vm
