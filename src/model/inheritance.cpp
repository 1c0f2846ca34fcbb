#include "model/inheritance.hpp"

#include <algorithm>

namespace classload::vm {
namespace {

bool hasSupertype(const RuntimeClass& type, const auto& isWanted) {
  return std::ranges::any_of(type.lineage, isWanted) || std::ranges::any_of(type.allInterfaces, isWanted);
}

}  // namespace

bool inheritsName(const RuntimeClass& type, std::string_view name) {
  return hasSupertype(type, [&](const RuntimeClass* each) { return each->name == name; });
}

bool inheritsFromJdk(const RuntimeClass& type, std::string_view name) {
  return hasSupertype(type, [&](const RuntimeClass* each) { return each->name == name && each->isJdkCode; });
}

}  // namespace classload::vm
