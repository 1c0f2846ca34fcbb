#include "cli/check_output.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/report/overview.hpp"
#include "cli/report/sarif.hpp"

namespace classload::cli {
namespace {

std::string tsvOf(const std::vector<Verdict>& verdicts) {
  std::string text;
  for (const auto& [className, error] : verdicts) {
    text += escaped(className);
    if (error) {
      const std::string_view message = error->message();
      text += vm::concat('\t', escaped(error->javaType()), '\t', escaped(message.substr(0, message.find('\n'))), '\n');
    } else {
      text += "\tok\n";
    }
  }
  return text;
}

}  // namespace

void printReport(const CheckReport& report, const CheckRequest& request) {
  if (request.format == "json") return printOut(asJson(report));
  if (request.format == "sarif") return printOut(asSarif(report, request.sourceRoots));
  if (request.format == "tsv") {
    // A warning belongs to no class, and so has no row.
    for (const Finding& finding : report.findings) {
      if (severityOf(finding) == "warning") printError(asText(finding, request.inFull, false));
    }
    return printOut(tsvOf(report.verdicts));
  }
  const Detail detail = request.inFull ? Detail::EveryUse : request.listAll ? Detail::EveryFinding : Detail::Bounded;
  printOut(asText(report, detail));
}

}  // namespace classload::cli
