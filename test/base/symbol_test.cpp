#include "base/symbol.hpp"

#include <optional>

#include "support/catch.hpp"

namespace classload::vm {
namespace {

TEST_CASE("a symbol stays until the last scope that holds it ends") {
  SymbolTable table;
  std::optional<SymbolScope> first(std::in_place, table);
  std::optional<SymbolScope> second(std::in_place, table);
  const Symbol shared = first->intern("shared");
  first->intern("own");
  CHECK(second->intern("shared") == shared);
  CHECK(second->intern("shared") == shared);
  first.reset();
  CHECK(table.size() == 1);
  CHECK(shared.text() == "shared");
  second.reset();
  CHECK(table.size() == 0);
}

TEST_CASE("a counted symbol outlives the scope that made it, until it is released") {
  SymbolTable table;
  const std::string text = GENERATE(std::string("short"), std::string(1000, 'x'));
  Symbol kept;
  {
    SymbolScope passing(table);
    passing.intern(text + "!");
    kept = passing.intern(text);
    SymbolCounter(table).hold(kept);
  }
  CHECK(table.size() == 1);
  CHECK(kept.text() == text);
  SymbolCounter(table).release(kept);
  CHECK(table.size() == 0);
}

TEST_CASE("a batch gives the symbols that its texts get one by one, even while the table grows") {
  SymbolTable table;
  SymbolScope scope(table);
  for (int round = 0; round < 50; ++round) {
    std::vector<std::string> texts;
    texts.reserve(SymbolScope::kBatch);
    for (std::size_t at = 0; at < SymbolScope::kBatch; ++at) texts.push_back(std::to_string(round * 100 + at / 2));
    std::vector<Symbol> symbols(texts.size());
    scope.intern(std::vector<std::string_view>(texts.begin(), texts.end()), symbols);
    for (std::size_t at = 0; at < texts.size(); ++at) {
      REQUIRE(symbols[at].text() == texts[at]);
      REQUIRE(symbols[at] == scope.intern(texts[at]));
    }
  }
  CHECK(table.size() == 50 * SymbolScope::kBatch / 2);
}

TEST_CASE("removing symbols leaves the others to be found") {
  SymbolTable table;
  SymbolScope staying(table);
  std::vector<Symbol> kept;
  {
    SymbolScope passing(table);
    for (int i = 0; i < 5000; ++i) {
      passing.intern("gone" + std::to_string(i));
      kept.push_back(staying.intern("kept" + std::to_string(i)));
    }
  }
  for (const Symbol symbol : kept) staying.intern(symbol.text());
  CHECK(table.size() == kept.size());
}

}  // namespace
}  // namespace classload::vm
