#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

/// All of those below, each of which is in the file of its name.
void addBootNatives(NativeTable& natives);

void addClassContextNatives(NativeTable& natives);
void addLoaderObjectNatives(NativeTable& natives);
void addModuleLayerNatives(NativeTable& natives);
void addModuleNatives(NativeTable& natives);
void addPackageNatives(NativeTable& natives);
void addPropertyNatives(NativeTable& natives);
void addResourceNatives(NativeTable& natives);
void addResourceUrlNatives(NativeTable& natives);

}  // namespace classload::vm
