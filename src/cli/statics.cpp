#include <classload/statics.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

std::string asText(const StaticsReport& report) {
  std::vector<Finding::Note> values;
  for (const StaticValue& field : report.fields) {
    values.push_back(
        {vm::concat(field.type, ' ', field.name), escaped(vm::concat(field.prepared, " -> ", field.initialized))});
  }
  std::vector<Finding::Note> order;
  for (const InitializationStep& step : report.order) {
    order.push_back({std::string(2 * step.depth, ' ') + step.className,
                     escaped(vm::concat("by ", step.trigger, step.failure.empty() ? "" : "; failed"))});
  }
  std::string text =
      vm::concat("static fields, after preparation -> after initialization\n",
                 values.empty() ? "  none\n" : cli::asText(values), "\norder of initialization\n", cli::asText(order));
  if (!report.failure.empty()) {
    text += vm::concat('\n', coloured("error:", Colour::Red), " the initialization failed\n",
                       cli::asText({{"first cause", report.failure}}));
  }
  for (const Finding& cycle : report.cycles) text += '\n' + cli::asText(cycle, true);
  return text;
}

}  // namespace

int statics(const RuntimeFlags& flags, const TreeFlags& treeFlags, const ClassRequest& request) {
  const LoaderTree tree(withLimits(flags.options(), flags.hotSpot()), flags.hotSpot(), treeFlags);
  const Class type = tree.named(request.from)->loadClass(classNameFrom(request.className));
  const StaticsReport report = watchInitialization(type);
  printOut(request.format == "json" ? asJson(report) : asText(report));
  tree.finish(report.failure.empty() ? kClean : kFindings);
}

}  // namespace classload::cli
