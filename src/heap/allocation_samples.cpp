#include "heap/allocation_samples.hpp"

#include <algorithm>
#include <random>

#include "heap/attribution.hpp"
#include "heap/object_memory.hpp"

namespace classload::vm {
namespace {

/// No sample stands for less, so that samples stay few where the runs are short.
constexpr std::size_t kLeastBytesOfSample = 4096;

std::size_t randomBelow(std::size_t bound) {
  thread_local std::minstd_rand engine;  // NOLINT(cert-msc32-c,cert-msc51-cpp): it only has to be irregular
  return engine() % bound;
}

Ref objectOf(const HeapAccount::Sample& sample) { return reinterpret_cast<Ref>(sample.object); }

}  // namespace

std::size_t variedRunLength(std::size_t usual) { return usual / 2 + randomBelow(usual); }

void sampleAllocation(HeapAccount& account, std::byte* object, std::size_t bytes) {
  if (randomBelow(kLeastBytesOfSample) >= bytes) return;
  const std::lock_guard guard(account.samplesMutex);
  account.samples.push_back({object, std::max(bytes, kLeastBytesOfSample)});
}

std::size_t sharedBytesMadeBy(const HeapAccount& account, const Attribution& attribution) {
  std::size_t bytes = 0;
  for (const HeapAccount::Sample& sample : account.samples) {
    Ref object = objectOf(sample);
    if (ObjectMemory::isMarked(object) && attribution.holderOf(object) == nullptr) bytes += sample.bytes;
  }
  return bytes;
}

void dropDeadSamples(HeapAccount& account) {
  std::erase_if(account.samples,
                [](const HeapAccount::Sample& each) { return !ObjectMemory::isMarked(objectOf(each)); });
}

}  // namespace classload::vm
