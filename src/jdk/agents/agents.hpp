#pragma once

#include "jdk/natives.hpp"
#include "jdk/vm_flags.hpp"

// Java agents, as the package java.lang.instrument specifies them.
namespace classload::vm {

/// Adds the agent's jar to the class path, and calls its premain or agentmain. Throws Error if the jar is no agent, and
/// what that method throws.
void startAgent(Thread& thread, const AgentJar& agent);

/// A new java.lang.instrument.Instrumentation, whose transformers see the classes that are defined from now on.
Ref newInstrumentation(Thread& thread);

void addInstrumentationNatives(NativeTable& natives);

}  // namespace classload::vm
