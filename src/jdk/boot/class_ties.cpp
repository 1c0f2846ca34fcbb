#include "jdk/boot/class_ties.hpp"

#include <random>

#include "base/text.hpp"
#include "loader/loader_delegate.hpp"

namespace classload::vm {

Ref ClassTies::signersOf(const RuntimeClass& type) const {
  const std::lock_guard guard(mutex_);
  const auto found = signers_.find(&type);
  return found == signers_.end() ? nullptr : found->second;
}

void ClassTies::setSigners(const RuntimeClass& type, Ref signers) {
  if (signers != nullptr) type.space->retain(signers);
  const std::lock_guard guard(mutex_);
  signers_[&type] = signers;
}

Ref ClassTies::codeSignersOf(Loader& loader, const SignerList& signers) const {
  const std::lock_guard guard(mutex_);
  const auto found = codeSigners_.find({&loader, signers.identity()});
  return found == codeSigners_.end() ? nullptr : found->second.array;
}

void ClassTies::setCodeSigners(Loader& loader, const SignerList& signers, Ref array) {
  loader.space().retain(array);
  const std::lock_guard guard(mutex_);
  codeSigners_.insert({{&loader, signers.identity()}, {signers, array}});
}

std::string ClassTies::tokenOf(Loader& loader) {
  const std::lock_guard guard(mutex_);
  std::string& token = tokens_[&loader];
  if (token.empty()) {
    std::random_device random;
    token = concat(loader.id(), '-', random(), random());
  }
  return token;
}

Loader* ClassTies::loaderWithToken(Mutator& mutator, std::string_view token) const {
  const std::lock_guard guard(mutex_);
  for (const auto& [loader, known] : tokens_) {
    if (known != token) continue;
    mutator.keep(loader->space());
    return loader;
  }
  return nullptr;
}

void ClassTies::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(signers_, [&](const auto& entry) { return !tracer.isLive(*entry.first->space); });
  std::erase_if(codeSigners_, [&](const auto& entry) { return !tracer.isLive(entry.first.first->space()); });
  std::erase_if(tokens_, [&](const auto& entry) { return !tracer.isLive(entry.first->space()); });
}

}  // namespace classload::vm
