#pragma once

#include <map>
#include <optional>
#include <vector>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// For verified code: which instruction pushed each operand.
class OperandSources {
 public:
  OperandSources(const Code& code, const ConstantPool& pool);

  /// The offset of the instruction that pushed the slot which is `depth` below the top before the instruction at
  /// `offset`. nullopt if that depends on the path taken.
  std::optional<std::size_t> sourceOf(std::size_t offset, std::size_t depth) const;
  /// Whether `local` may have been assigned on the way to `offset`.
  bool mayBeAssigned(std::size_t offset, std::size_t local) const;

 private:
  struct State {
    std::vector<std::optional<std::size_t>> stack;
    /// A bit for each of the first 64 locals.
    std::uint64_t assigned = 0;
  };

  void step(std::size_t offset, State& state) const;
  void reach(std::size_t offset, const State& state);

  Code code_;
  ConstantPool pool_;
  std::map<std::size_t, State> before_;
  std::vector<std::size_t> pending_;
};

}  // namespace classload::vm
