#include "cli/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

/// A file's name need not be UTF-8.
std::string textOf(const Json& document, int indent = 2) {
  return document.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

template <class Item, class Convert>
Json arrayOf(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

Json placeOf(const Place& place) {
  return {{"location", place.location},
          {"position", place.position},
          {"loader", place.loaderName},
          {"module", place.moduleName}};
}

Json errorOf(const std::optional<JavaException>& error) {
  return error ? Json{{"type", error->javaType()}, {"message", error->message()}} : Json();
}

Json callerOf(const Caller& step) {
  return {{"class", step.className},
          {"method", step.methodName},
          {"file", step.fileName},
          {"line", step.line},
          {"place", placeOf(step.place)}};
}

Json useOf(const Use& use) {
  Json json = callerOf({use.className, use.methodName, use.fileName, use.line, use.place});
  json["items"] = use.items;
  json["chain"] = arrayOf(use.chain, callerOf);
  return json;
}

Json copyOf(const ShadowedCopy& copy) {
  return {{"place", placeOf(copy.place)}, {"differs", copy.differs}, {"dependsOnOrder", copy.dependsOnOrder}};
}

Json locationOf(const CheckedLocation& each) {
  return {{"place", placeOf(each.place)}, {"classes", each.classes}, {"provided", each.isProvided}};
}

Json findingOf(const Finding& finding) {
  return {{"severity", severityOf(finding)},
          {"title", finding.title},
          {"javaType", finding.javaType},
          {"subject", finding.subject},
          {"items", finding.items},
          {"uses", arrayOf(finding.uses, useOf)},
          {"notes", arrayOf(finding.notes,
                            [](const Finding::Note& note) {
                              return Json{{"label", note.label}, {"text", note.text}};
                            })},
          {"reflective", finding.isReflective},
          {"places", arrayOf(finding.places, placeOf)}};
}

std::string_view nameOf(EventKind kind) {
  constexpr std::array kNames{"requested", "delegated",    "not found",   "defined",
                              "linked",    "initializing", "initialized", "initialization failed",
                              "unloaded",  "skipped",      "refused"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Json traceEventOf(const TraceSpan& span) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  const Event& event = span.event;
  Json details{{"loader", event.loaderName}};
  for (const auto& [key, text] :
       {std::pair{"location", &event.location}, {"trigger", &span.trigger}, {"detail", &event.detail}}) {
    if (!text->empty()) details[key] = *text;
  }
  return {
      {"name", std::string(nameOf(event.kind)) + ' ' + (event.className.empty() ? event.location : event.className)},
      {"cat", nameOf(event.kind)},
      {"ph", "X"},
      {"ts", Microseconds(span.start).count()},
      {"dur", Microseconds(span.length).count()},
      {"pid", 1},
      {"tid", span.thread},
      {"args", details}};
}

}  // namespace

std::string asJson(const CheckReport& report) {
  Json failed = Json::array();
  for (const Verdict& verdict : report.verdicts) {
    if (verdict.error) failed.push_back({{"class", verdict.className}, {"error", errorOf(verdict.error)}});
  }
  return textOf({{"format", kFormat},
                 {"classes", report.verdicts.size()},
                 {"accepted", report.accepted},
                 {"findings", arrayOf(report.findings, findingOf)},
                 {"failed", failed},
                 {"ignored", report.ignored},
                 {"optional", report.optional},
                 {"unchanged", report.unchanged},
                 {"locations", arrayOf(report.locations, locationOf)}});
}

std::string asJson(const Explanation& explanation) {
  const auto stepOf = [](const Event& event) {
    return Json{{"kind", nameOf(event.kind)},
                {"loader", event.loaderName},
                {"location", event.location},
                {"detail", event.detail}};
  };
  return textOf({{"format", kFormat},
                 {"steps", arrayOf(explanation.steps, stepOf)},
                 {"winner", explanation.winner ? placeOf(*explanation.winner) : Json()},
                 {"error", errorOf(explanation.error)},
                 {"shadowed", arrayOf(explanation.shadowed, copyOf)},
                 {"nearMisses", explanation.nearMisses},
                 {"transformed", explanation.isTransformed},
                 {"visibility", explanation.visibility}});
}

std::string asJson(const ResourceExplanation& explanation) {
  return textOf({{"format", kFormat},
                 {"winner", explanation.winner ? placeOf(*explanation.winner) : Json()},
                 {"shadowed", arrayOf(explanation.shadowed, copyOf)},
                 {"nearMisses", explanation.nearMisses}});
}

std::string asJson(const StaticsReport& report) {
  const auto valueOf = [](const StaticValue& value) {
    return Json{
        {"name", value.name}, {"type", value.type}, {"prepared", value.prepared}, {"initialized", value.initialized}};
  };
  const auto stepOf = [](const InitializationStep& step) {
    return Json{{"class", step.className}, {"depth", step.depth}, {"trigger", step.trigger}, {"failure", step.failure}};
  };
  return textOf({{"format", kFormat},
                 {"fields", arrayOf(report.fields, valueOf)},
                 {"order", arrayOf(report.order, stepOf)},
                 {"failure", report.failure},
                 {"cycles", arrayOf(report.cycles, findingOf)}});
}

std::string asJson(const std::vector<TraceSpan>& spans) {
  return textOf({{"traceEvents", arrayOf(spans, traceEventOf)}}, -1);
}

}  // namespace classload::cli
