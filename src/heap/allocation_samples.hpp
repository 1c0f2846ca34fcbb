#pragma once

#include "model/plugin_state.hpp"

// A random sample of the objects that each plug-in has made. It tells how much a plug-in has put where it does not hold
// it alone, such as a shared library's cache, at no cost to the fast path of allocation or to marking.
namespace classload::vm {

class Attribution;

/// A length for a run of cells, `usual` on average. Equal runs would fall in step with a loop that allocates.
std::size_t variedRunLength(std::size_t usual);

/// The plug-in is making `object`, which is the first in `bytes` that were taken for it. Thread-safe.
void sampleAllocation(HeapAccount& account, std::byte* object, std::size_t bytes);

/// An estimate of the marked objects that the plug-in has made and that no plug-in holds. The world must be stopped.
std::size_t sharedBytesMadeBy(const HeapAccount& account, const Attribution& attribution);

/// Call it when marking is over, while the classes of the dead are still there.
void dropDeadSamples(HeapAccount& account);

}  // namespace classload::vm
