#include "verify/subroutines.hpp"

#include <algorithm>
#include <utility>

namespace classload::vm::verify {
namespace {

constexpr std::size_t kWordBits = 64;
/// What a call takes in memory besides its bits, counted in types.
constexpr std::size_t kCallOverhead = 16;

}  // namespace

void Subroutines::reset(std::size_t maxLocals) {
  words_ = (maxLocals + kWordBits - 1) / kWordBits;
  chains_.clear();
}

const Subroutines::Calls& Subroutines::callsOf(Chain chain) const {
  return chain == Chain::Empty ? none_ : chains_[static_cast<std::size_t>(chain) - 1];
}

Subroutines::Chain Subroutines::keep(Calls calls) {
  if (calls.empty()) return Chain::Empty;
  budget_.spendOnStoring(calls.size() * (kCallOverhead + words_ * 2));
  chains_.push_back(std::move(calls));
  return static_cast<Chain>(chains_.size());
}

std::optional<std::size_t> Subroutines::depthOf(Chain chain, std::size_t entry) const {
  const Calls& calls = callsOf(chain);
  budget_.spend(calls.size());
  for (std::size_t depth = 0; depth < calls.size(); ++depth) {
    if (calls[depth].entry == entry) return depth;
  }
  return std::nullopt;
}

bool Subroutines::hasUsed(Chain chain, std::size_t depth, std::size_t local) const {
  return (callsOf(chain)[depth].used[local / kWordBits] >> local % kWordBits & 1U) != 0;
}

Subroutines::Chain Subroutines::enter(Chain chain, std::size_t entry) {
  Calls calls = callsOf(chain);
  calls.push_back({entry, std::vector<std::uint64_t>(words_)});
  return keep(std::move(calls));
}

Subroutines::Chain Subroutines::leave(Chain chain, std::size_t depth) {
  const Calls& calls = callsOf(chain);
  return keep({calls.begin(), calls.begin() + static_cast<std::ptrdiff_t>(depth)});
}

Subroutines::Chain Subroutines::use(Chain chain, std::size_t local) {
  const std::size_t count = callsOf(chain).size();
  budget_.spend(count);
  std::size_t depth = 0;
  while (depth < count && hasUsed(chain, depth, local)) ++depth;
  if (depth == count) return chain;
  Calls calls = callsOf(chain);
  for (Call& call : calls) call.used[local / kWordBits] |= std::uint64_t{1} << local % kWordBits;
  return keep(std::move(calls));
}

Subroutines::Chain Subroutines::merge(Chain known, Chain other) {
  if (known == other || known == Chain::Empty) return known;
  const Calls& others = callsOf(other);
  auto unmatched = others.begin();
  Calls common;
  for (const Call& call : callsOf(known)) {
    budget_.spend(others.size() + kCallOverhead + words_);
    const auto twin = std::find_if(unmatched, others.end(), [&](const Call& each) { return each.entry == call.entry; });
    if (twin == others.end()) continue;
    common.push_back(call);
    for (std::size_t word = 0; word < words_; ++word) common.back().used[word] |= twin->used[word];
    unmatched = twin + 1;
  }
  return common == callsOf(known) ? known : keep(std::move(common));
}

}  // namespace classload::vm::verify
