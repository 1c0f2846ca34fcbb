#include "loader/layers/module_flags.hpp"

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/modules.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kAddReads = "--add-reads";
constexpr std::string_view kAddOpens = "--add-opens";

struct ParsedGrant {
  ParsedGrant(std::string_view flag, std::string_view value) {
    const std::size_t equals = value.find('=');
    const std::vector<std::string_view> subject = splitAtAny(value.substr(0, equals), "/");
    const bool isRead = flag == kAddReads;
    isOptional = !isRead && equals == std::string_view::npos;
    module = subject.front();
    package = subject.back();
    if (equals != std::string_view::npos) targets = itemsOf({std::string(value.substr(equals + 1))});
    if (isOptional) targets.emplace_back("ALL-UNNAMED");
    if (subject.size() != (isRead ? 1 : 2) || module.empty() || package.empty() || targets.empty()) {
      throw Error(concat(flag, " needs MODULE", isRead ? "" : "/PACKAGE", "=TARGET[,TARGET], not \"", value, '"'));
    }
  }

  std::string_view module;
  std::string_view package;
  std::vector<std::string> targets;
  bool isOptional;
};

void applyGrant(std::string_view flag, std::string_view value, FunctionRef<Module*(std::string_view)> find,
                FunctionRef<void(const std::string&)> onUnknown) {
  const ParsedGrant parsed(flag, value);
  const auto findOrWarn = [&](std::string_view name) {
    Module* found = find(name);
    if (found == nullptr && !parsed.isOptional) onUnknown(concat("Unknown module: ", name, " specified to ", flag));
    return found;
  };
  Module* module = findOrWarn(parsed.module);
  if (module == nullptr) return;
  const std::string package = internalName(parsed.package);
  if (flag != kAddReads && !module->contains(package)) {
    if (!parsed.isOptional) onUnknown(concat("package ", parsed.package, " not in ", parsed.module));
    return;
  }
  const auto grant = [&](Audience to) {
    if (flag == kAddReads) return module->addReads(to);
    return flag == kAddOpens ? module->addOpens(package, to) : module->addExports(package, to);
  };
  for (const std::string& target : parsed.targets) {
    if (target == "ALL-UNNAMED") {
      grant(Audience::allUnnamed());
    } else if (const Module* named = findOrWarn(target)) {
      grant(*named);
    }
  }
}

}  // namespace

void ModuleFlags::apply(FunctionRef<Module*(std::string_view)> find,
                        FunctionRef<void(const std::string&)> onUnknown) const {
  for (const std::string& value : addReads) applyGrant(kAddReads, value, find, onUnknown);
  for (const std::string& value : addExports) applyGrant("--add-exports", value, find, onUnknown);
  for (const std::string& value : addOpens) applyGrant(kAddOpens, value, find, onUnknown);
}

std::vector<std::string> itemsOf(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (const std::string_view item : splitAtAny(list, ",")) {
      if (!item.empty()) items.emplace_back(item);
    }
  }
  return items;
}

}  // namespace classload::vm
