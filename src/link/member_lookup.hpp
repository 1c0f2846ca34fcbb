#pragma once

#include <vector>

#include "model/runtime_class.hpp"

// The searches of JVMS 5.4.3.2 to 5.4.3.4 alone: they check nothing, load nothing and give null for a miss.
namespace classload::vm {

RuntimeField* lookUpField(const RuntimeClass& type, std::string_view name, std::string_view descriptor);

/// In a class or an interface. A signature-polymorphic method is found under any descriptor.
RuntimeMethod* lookUpMethod(const RuntimeClass& type, std::string_view name, std::string_view descriptor);

/// The maximally specific superinterface methods of `type` (JVMS 5.4.3.3), abstract ones too.
std::vector<RuntimeMethod*> maximallySpecificMethods(const RuntimeClass& type, std::string_view name,
                                                     std::string_view descriptor);

}  // namespace classload::vm
