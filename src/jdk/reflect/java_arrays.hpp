#pragma once

#include <span>

#include "runtime/thread.hpp"

// The arrays that reflection hands to Java code.
namespace classload::vm {

/// An array of nulls, of the bootstrap loader's class `elementName`.
Ref newArrayOf(Thread& thread, std::string_view elementName, std::size_t length);
/// An array of `objects`, which must be kept and of that class.
Ref newArrayOf(Thread& thread, std::string_view elementName, std::span<const Ref> objects);
/// A Class[].
Ref newMirrorArray(Thread& thread, std::span<RuntimeClass* const> types);
/// The body of an attribute of `type` as a byte[]; null if the table at `tableAt` has none of that name.
Ref attributeBytes(Thread& thread, const RuntimeClass& type, std::uint32_t tableAt, std::string_view name);

}  // namespace classload::vm
